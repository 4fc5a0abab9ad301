/** Why a file was not attached: the key of a text, and the limit that the text names. */
export interface Refusal {
  refused:
    | `file${'TooLong' | 'Empty' | 'Unreadable'}`
    | `image${'TooLarge' | 'TooTall' | 'Unreadable'}`
    | `pdf${'Unreadable' | 'WithoutText'}`
    | 'loadFailed';
  limit?: number;
}
