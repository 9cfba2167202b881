import type { Billing, Detection } from '../../shared/agent.ts';
import type { Problem } from '../../shared/problem.ts';

export type ModelFault =
  | 'signed-out'
  | 'rate-limit'
  | 'billing'
  | 'cloud-credentials'
  | 'account'
  | 'overloaded'
  | 'unknown-model'
  | 'refusal'
  | 'too-long'
  | 'output-limit'
  | 'other';

export interface Vendor {
  name: string;
  /** How to sign in, as a sentence without its full stop. */
  signIn: string;
}

export function faultOfStatus(status: number | null | undefined): ModelFault {
  if (status === 401 || status === 403) return 'signed-out';
  if (status === 429) return 'rate-limit';
  if (status === 503 || status === 529) return 'overloaded';
  return status === 402 ? 'billing' : 'other';
}

export const signedOutProblem = ({ name, signIn }: Vendor): Problem => ({
  message: `${name} is not signed in.`,
  hint: `${signIn}.`,
});

export const signInState = (
  vendor: Vendor,
  billing: Billing | undefined,
): Pick<Detection, 'state' | 'billing' | 'problem'> =>
  billing ? { state: 'ready', billing } : { state: 'signed-out', problem: signedOutProblem(vendor) };

/** The same words, for every agent, when its model turns a request down. */
export function modelProblem(
  vendor: Vendor,
  fault: ModelFault,
  status: number | null | undefined,
  detail: string,
): Problem {
  const code = status ? ` (${status})` : '';
  const wordings: Record<ModelFault, Problem> = {
    'signed-out': {
      message: `${vendor.name} is signed out, or its credentials were refused${code}.`,
      hint: `${vendor.signIn}. Then stop this session and send your message again.`,
    },
    'rate-limit': {
      message: `${vendor.name} has reached a rate or usage limit${code}.`,
      hint: 'Wait for the limit to reset, then send your message again.',
    },
    billing: {
      message: `The account behind ${vendor.name} cannot pay for this${code}.`,
      hint: 'Check its plan or credit.',
    },
    'cloud-credentials': {
      message: `${vendor.name} could not get credentials for its cloud provider${code}.`,
      hint: 'Renew them in a terminal, as with `aws sso login` or `gcloud auth application-default login`. Then send your message again.',
    },
    account: {
      message: `The account behind ${vendor.name} may not be used at present${code}.`,
      hint: 'See to what its provider says, or ask your administrator.',
    },
    overloaded: {
      message: `The model behind ${vendor.name} is overloaded${code}.`,
      hint: 'Send your message again in a moment, or choose another model.',
    },
    'unknown-model': {
      message: `${vendor.name} cannot use this model${code}.`,
      hint: 'Choose another, then send your message again.',
    },
    refusal: {
      message: `The model behind ${vendor.name} refused this request.`,
      hint: 'Edit your message, or choose another model.',
    },
    'too-long': {
      message: `The conversation no longer fits the model's context${code}.`,
      hint: 'Send `/compact` or `/clear`.',
    },
    'output-limit': {
      message: "The reply was cut off at the model's limit on output.",
      hint: 'Send a message to carry on.',
    },
    other: { message: `The model behind ${vendor.name} did not answer${code}.`, hint: 'Send your message again.' },
  };
  return { ...wordings[fault], detail: detail || undefined };
}
