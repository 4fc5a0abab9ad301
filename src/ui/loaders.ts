/** The views that load on first use. `Ui.need` tells them apart by these functions, so each has only one. */
export const loadCalls = () => import('./calls/run.js');
export const loadAttachments = () => import('./extras/attachments.js');
export const loadVoice = () => import('./extras/voice.js');
export const loadThreads = () => import('./extras/threads.js');
export const loadBlocked = () => import('./extras/blocked.js');
export const loadNotice = () => import('./extras/notice.js');
export const loadReplyText = () => import('./reply-text.js');
