// Model-written tasks on sites that have no tools. Each has one tag, with `builtin-tools` and `site-index`.
import { startPythonDocs } from '../../test/live/sites/python-docs.js';
import { startWordPress } from '../../test/live/sites/wordpress.js';

/** `facts` must be in the answer, `source` among the sources that it lists, and `draft` in the unsent comment. */
export const SITES = {
  python: {
    start: startPythonDocs,
    tasks: [
      {
        id: 'tomllib-errors',
        page: '/',
        message: 'According to these docs, which exception does tomllib raise for an invalid file?',
        facts: [/TOMLDecodeError/],
        source: /\/library\/tomllib\.html#./,
      },
      {
        id: 'indent-json',
        page: '/',
        message: 'How do I pretty-print JSON with indentation in Python?',
        facts: [/indent/],
        source: /\/library\/json\.html#./,
      },
      {
        id: 'make-venv',
        page: '/',
        message: 'What command creates a virtual environment?',
        facts: [/-m venv/],
        source: /\/(library|tutorial)\/venv\.html#./,
      },
      {
        id: 'this-module',
        page: '/library/heapq.html',
        message: 'What is this module for?',
        facts: [/heap|priority queue/i],
      },
    ],
  },
  wordpress: {
    start: startWordPress,
    tasks: [
      {
        id: 'find-then-comment',
        page: '/',
        message: 'Find the post about sourdough and open it.',
        followUp: 'Fill in the comment form with: Thanks, the fridge tip worked!',
        title: /sourdough/,
        draft: /fridge tip/,
      },
      {
        id: 'comment-on-post',
        page: '/',
        message:
          'Open the post about sourdough and draft a comment there that says: Thanks, the fridge tip worked!',
        title: /sourdough/,
        draft: /fridge tip/,
      },
      {
        id: 'pot-size',
        page: '/',
        message: 'How big a pot does a tomato plant need, according to this blog?',
        facts: [/25/],
        source: /tomatoes/,
      },
    ],
  },
};
