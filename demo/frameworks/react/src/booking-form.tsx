import { useState, type SubmitEvent } from 'react';

/** Attributes that React's types do not know yet. */
const TOOL = { toolname: 'book_pitch', tooldescription: 'Book a pitch at the campsite.' };

/** A form as a tool. Its inputs are controlled, so it submits React's state and not what the DOM holds. */
export function BookingForm() {
  const [booking, setBooking] = useState({ guest: '', nights: '1', ground: 'grass', dog: false, news: true });
  const change = (values: Partial<typeof booking>) => setBooking({ ...booking, ...values });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (event.nativeEvent.agentInvoked) event.nativeEvent.respondWith(Promise.resolve(booking));
  }

  return (
    <form className="panel" {...TOOL} onSubmit={submit}>
      <label>
        Name <input name="guest" value={booking.guest} onChange={(e) => change({ guest: e.target.value })} />
      </label>
      <label>
        Nights
        <select name="nights" value={booking.nights} onChange={(e) => change({ nights: e.target.value })}>
          <option>1</option>
          <option>2</option>
        </select>
      </label>
      {['grass', 'gravel'].map((ground) => (
        <label key={ground}>
          <input
            type="radio"
            name="ground"
            value={ground}
            checked={booking.ground === ground}
            onChange={() => change({ ground })}
          />
          On {ground}
        </label>
      ))}
      <label>
        <input
          type="checkbox"
          name="dog"
          checked={booking.dog}
          onChange={(e) => change({ dog: e.target.checked })}
        />
        With a dog
      </label>
      <label>
        <input
          type="checkbox"
          name="news"
          checked={booking.news}
          onChange={() => change({ news: !booking.news })}
        />
        Send me the newsletter
      </label>
      <button>Book</button>
    </form>
  );
}
