package jsonout

import (
	"bytes"
	"io"
)

// List writes an object whose first key is a long list, an item at a time.
// The bytes are those that Write gives for the whole.
type List struct {
	w       io.Writer
	opening string
	started bool
	buffer  bytes.Buffer
}

// NewList writes nothing until an item is added or the list is finished.
func NewList(w io.Writer, key string) *List { return &List{w: w, opening: `{"` + key + `":[`} }

// Add writes the next item.
func (l *List) Add(item any) error {
	l.buffer.Reset()
	if l.started {
		l.buffer.WriteByte(',')
	} else {
		l.buffer.WriteString(l.opening)
	}
	if err := Write(&l.buffer, item); err != nil {
		return err
	}
	l.started = true
	_, err := l.w.Write(bytes.TrimSuffix(l.buffer.Bytes(), []byte("\n")))
	return err
}

// Finish writes what follows the items. rest is the object, with its list empty.
func (l *List) Finish(rest any) error {
	l.buffer.Reset()
	if err := Write(&l.buffer, rest); err != nil {
		return err
	}
	if l.started {
		l.buffer.Next(len(l.opening))
	}
	_, err := l.buffer.WriteTo(l.w)
	return err
}
