<?php
// A must-use plugin: the blog sends no request or mail, and its pages load nothing from other sites.
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This blog makes no requests.'));
add_filter('pre_wp_mail', '__return_false');
remove_action('wp_head', 'print_emoji_detection_script', 7);
remove_action('wp_head', 'wp_resource_hints', 2);
