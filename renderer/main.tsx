import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import './ui/notes.css';
import './ui/menu.css';
import './ui/dialog.css';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { connect } from './state/connect.ts';
import { limitIdleAnimation } from './ui/motion.ts';

limitIdleAnimation();
const root = document.getElementById('root');
if (root) void connect().then(() => createRoot(root).render(<App />));
