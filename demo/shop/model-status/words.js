// What the panel and the terminal say about the local model.

export const SETTINGS = [
  ['OPENAI_API_KEY', 'Your key, with OPENAI_MODEL'],
  ['OPENAI_BASE_URL', 'A server such as Ollama, with OPENAI_MODEL'],
  ['LOCAL_MODEL', 'A GGUF file’s path, or hf:OWNER/REPO/FILE.gguf'],
];

const ASK_NOW = 'It runs on this computer. Ask now, and it answers when it is ready.';
const ONCE = 'The model does this once. Later answers come sooner.';

const gigabytes = (bytes) => (bytes / 1e9).toFixed(1);
const percent = ({ done, total }) => (total ? `${Math.floor((done / total) * 100)}%` : '');

const PHASES = {
  starting: () => ({ title: 'Looking for a model' }),
  installing: () => ({ title: 'Installing the model’s engine' }),
  waiting: () => ({ title: 'Waiting for another run’s download' }),
  downloading: ({ model, done, total }) => ({
    title: `Downloading ${model}`,
    amount: `${gigabytes(done)} of ${gigabytes(total)} GB`,
  }),
  converting: (status) => ({ title: `Converting ${status.model}`, amount: percent(status) }),
  loading: (status) => ({ title: `Loading ${status.model}`, amount: percent(status) }),
  reading: (status) => ({ title: 'Reading the shop’s tools', amount: percent(status), note: ONCE }),
  ready: ({ model }) => ({ title: `${model} is ready` }),
  failed: () => ({ title: 'No model is running' }),
};

export const describeStatus = (status) => ({ note: ASK_NOW, ...PHASES[status.phase](status) });
