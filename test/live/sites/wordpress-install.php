<?php
// Installs the blog in the current folder, with the model-written posts.
define('WP_INSTALLING', true);
require 'wp-load.php';
require 'wp-admin/includes/upgrade.php';

wp_install('Weekend Notes', 'editor', 'editor@example.com', true, '', wp_generate_password());
switch_theme('twentytwentyone');
// Avatars come from another site.
update_option('show_avatars', 0);
$wp_rewrite->set_permalink_structure('/%postname%/');
delete_option('rewrite_rules');

foreach (get_posts(['post_type' => 'any']) as $sample) wp_delete_post($sample->ID, true);
foreach (json_decode(file_get_contents(__DIR__ . '/wordpress-posts.json')) as $post) {
    wp_insert_post([
        'post_title' => $post->title,
        'post_content' => $post->content,
        'post_author' => 1,
        'post_status' => 'publish',
        'comment_status' => 'open',
    ]);
}
