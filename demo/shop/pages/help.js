import { commonTools } from '../tools/common.js';
import { register } from '../tools/register.js';
import { $ } from '../views/dom.js';

$('#contact').addEventListener('submit', (event) => {
  event.preventDefault();
  const status = 'Submitted. This is a demo, so the message went nowhere.';
  $('#sent').value = status;
  if (event.agentInvoked) event.respondWith(Promise.resolve({ status }));
});

$('#contact').addEventListener('input', () => ($('#sent').value = ''));

register(commonTools());
