/** An answer other than 200, whose message is meant for the person who asked. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** Sent beside the message. */
    readonly details: object = {},
  ) {
    super(message);
  }
}
