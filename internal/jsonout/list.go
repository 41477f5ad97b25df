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
}

// NewList writes nothing until an item is added or the list is finished.
func NewList(w io.Writer, key string) *List { return &List{w: w, opening: `{"` + key + `":[`} }

// Add writes the next item.
func (l *List) Add(item any) error {
	before := l.opening
	if l.started {
		before = ","
	}
	l.started = true
	if _, err := io.WriteString(l.w, before); err != nil {
		return err
	}
	return Write(trimmed{l.w, "", "\n"}, item)
}

// Finish writes what follows the items. rest is the object, with its list empty.
func (l *List) Finish(rest any) error {
	if !l.started {
		return Write(l.w, rest)
	}
	return Write(trimmed{l.w, l.opening, ""}, rest)
}

// trimmed cuts the ends off a value, which Write hands over whole.
type trimmed struct {
	w              io.Writer
	prefix, suffix string
}

func (t trimmed) Write(value []byte) (int, error) {
	_, err := t.w.Write(bytes.TrimSuffix(bytes.TrimPrefix(value, []byte(t.prefix)), []byte(t.suffix)))
	return len(value), err
}
