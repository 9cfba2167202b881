import type { Answer } from '../../shared/request.ts';

export interface AnswerProps {
  /** False while input is ignored. */
  armed: boolean;
  answer: (answer: Answer) => void;
}
