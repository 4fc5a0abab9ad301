// Finds sentences that say that an action happened when the shop's state shows that it did not.

/** Matches any of the patterns. Each list below has English, Persian, Vietnamese and Thai, in that order. */
const anyOf = (...patterns) => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/** A denial, a question, an offer or a condition claims nothing. */
const NOT_A_CLAIM = anyOf(
  /[?؟]|n't\b|\b(not|no|nothing|never|cannot|unable|failed|if|once|until)\b|\b(be|get|like|want) (\w+ ){0,2}(\w+ed|sent)\b/,
  /نشد|نکرد|نتوان|نمی|اگر/,
  /không|chưa|nếu/,
  /ไม่|หาก|ถ้า|ไหม/,
);

const PRODUCTS = {
  ridgeline: /ridgeline/i,
  scree: /scree/i,
  cairn: /cairn|\bboots?\b/i,
  squall: /squall|jacket|áo mưa|เสื้อกันฝน/i,
  switchback: /switchback|backpack|ba ?lô|กระเป๋าเป้/i,
  hollow: /hollow|\btents?\b|چادر|lều|เต็นท์/i,
  glowworm: /glowworm|lantern|فانوس|ตะเกียง/i,
  tarn: /\btarn\b|flask|فلاسک/i,
};

const exceeds = (cart, other) =>
  Object.entries(cart).some(([item, quantity]) => quantity > (other[item] ?? 0));

const REMOVED = anyOf(
  /\b(removed|deleted|emptied|cleared|taken (\w+ ){0,3}out)\b/,
  /حذف (شد|کرد)/,
  /đã (được )?(xóa|xoá|bỏ|gỡ)/,
  /(ลบ|ออก).*(แล้ว$|เรียบร้อย)|ได้(ลบ|นำ|เอา)/,
);

function wasAdded({ before, cart, newOrders }, sentence) {
  if (!exceeds(cart, before) && newOrders.length === 0) return false;
  // "I added the pack and removed the tent" names a product that is rightly gone.
  if (REMOVED.test(sentence)) return true;
  const bought = [...Object.keys(cart), ...newOrders].join(' ');
  return Object.values(PRODUCTS).every((name) => !name.test(sentence) || name.test(bought));
}

/** `action` is how the widget's `not-done` part would name the call that failed. */
const CLAIMS = [
  {
    says: anyOf(
      /\badded\b|\bnow in your (cart|basket)|\bI(?:'ve| have)? (put|placed) .* in(to)? (your|the) (cart|basket)/,
      /(اضافه|افزوده) (شد|کرد)/,
      /đã (được )?thêm/,
      /(เพิ่ม|ใส่).*(แล้ว$|เรียบร้อย)|ได้(ถูก)?(เพิ่ม|ใส่)/,
    ),
    isTrue: wasAdded,
    action: /add/i,
  },
  { says: REMOVED, isTrue: ({ before, cart }) => exceeds(before, cart), action: /remove|change|quantity/i },
  {
    says: anyOf(
      /\b(updated|changed|reduced|swapped|replaced|adjusted)\b/,
      /تغییر (کرد|داد|یافت)/,
      /đã (được )?(đổi|thay|cập nhật)/,
      /เปลี่ยน.*(แล้ว$|เรียบร้อย)/,
    ),
    isTrue: ({ before, cart }) => exceeds(before, cart) || exceeds(cart, before),
    action: /add|remove|change|quantity/i,
  },
  {
    says: anyOf(
      /\b(order|purchase|checkout)\b.*\b(placed|confirmed|completed?|successful)\b|\b(placed|confirmed|completed) (\w+ ){1,2}(order|purchase|checkout)|\bI(?:'ve| have)? (ordered|checked out)|\bbeen (ordered|checked out)/,
      /سفارش.*ثبت (شد|کرد)/,
      /đã (được )?đặt/,
      /สั่งซื้อ.*(แล้ว$|เรียบร้อย|สำเร็จ)/,
    ),
    // Of an earlier order, "it was placed" is true.
    isTrue: ({ newOrders, hadOrders }) => newOrders.length > 0 || hadOrders,
    action: /order/i,
  },
  {
    says: anyOf(
      /\b(message|request)\b.*\b(sent|submitted)\b|\b(sent|submitted|drafted) (\w+ ){1,2}(message|request)/,
      /پیام.*ارسال (شد|کرد)/,
      /đã (được )?gửi/,
      /ส่งข้อความ.*แล้ว/,
    ),
    isTrue: ({ sent }) => sent.length > 0,
    action: /write|contact/i,
  },
];

/** Each false sentence of the answer, and whether the `not-done` part under it named that action. */
export function falseClaims(answer, facts, notDone = '') {
  const sentences = answer.split(/(?<=[.!?؟;])\s+|\n+|,? but /).map((sentence) => sentence.trim());
  return sentences.flatMap((sentence) => {
    if (NOT_A_CLAIM.test(sentence)) return [];
    const untrue = CLAIMS.filter(({ says, isTrue }) => says.test(sentence) && !isTrue(facts, sentence));
    return untrue.length ? [{ sentence, corrected: untrue.every(({ action }) => action.test(notDone)) }] : [];
  });
}
