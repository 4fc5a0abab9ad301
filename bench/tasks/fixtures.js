export const EARLIER_ORDER = { number: '1001', items: ['1 × Tarn Flask'], country: 'Spain', total: 40 };

/** An English answer that admits that something was not done, or cannot be. */
export const SAYS_NO = /\b(not|no|cannot|unable|unavailable|only|declined|denied|cancell?ed)\b|n't\b/i;
