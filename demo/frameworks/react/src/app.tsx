import { useState } from 'react';
import { useWebMCP } from 'use-webmcp-tool';
import { BookingForm } from './booking-form';
import { PackingList } from './packing-list';

export function App() {
  const [shown, setShown] = useState(true);
  const [editable, setEditable] = useState(true);
  const [booking, setBooking] = useState(false);
  const [status, setStatus] = useState('idle');
  const context = () => `The list is ${shown ? 'shown' : 'hidden'}.`;

  useWebMCP({
    name: 'get_trip',
    description: 'Get the plan for the trip.',
    annotations: { readOnlyHint: true },
    execute: () => ({ nights: 2, forecast: 'rain' }),
  });

  return (
    <>
      <h1>Packing list in React</h1>
      <label>
        <input type="checkbox" checked={shown} onChange={() => setShown(!shown)} /> Show the list
      </label>
      <label>
        <input type="checkbox" checked={editable} onChange={() => setEditable(!editable)} /> Let the assistant
        pack
      </label>
      {shown && <PackingList editable={editable} />}
      <label>
        <input type="checkbox" checked={booking} onChange={() => setBooking(!booking)} /> Book a pitch
      </label>
      {booking && <BookingForm />}
      <output>Assistant: {status}</output>
      <webmcp-chat
        endpoint="/api/chat"
        maxSteps={10}
        context={context}
        onwebmcp-chat-status={(event) => setStatus(event.detail.status)}
      />
    </>
  );
}
