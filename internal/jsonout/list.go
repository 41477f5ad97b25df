package jsonout

import (
	"bytes"
	"io"
	"strings"
)

// List writes an object whose first key is a long list, an item at a time.
// The bytes are those that Write gives for the whole.
type List struct {
	w       io.Writer
	opening string
	started bool
	// indent is one level of an indented list.
	indent string
}

// NewList writes nothing until an item is added or the list is finished.
func NewList(w io.Writer, key string) *List { return &List{w: w, opening: `{"` + key + `":[`} }

// NewIndentedList gives the bytes of WriteIndented.
func NewIndentedList(w io.Writer, key string) *List {
	return &List{w: w, opening: "{\n  \"" + key + `": [`, indent: "  "}
}

// newline starts a line at a depth, in an indented list.
func (l *List) newline(depth int) string {
	if l.indent == "" {
		return ""
	}
	return "\n" + strings.Repeat(l.indent, depth)
}

// Add writes the next item.
func (l *List) Add(item any) error {
	before := l.opening
	if l.started {
		before = ","
	}
	l.started = true
	if _, err := io.WriteString(l.w, before+l.newline(2)); err != nil {
		return err
	}
	return write(trimmed{l.w, "", "\n"}, item, l.indent+l.indent, l.indent)
}

// Finish writes what follows the items. rest is the object, with its list empty.
func (l *List) Finish(rest any) error {
	if !l.started {
		return write(l.w, rest, "", l.indent)
	}
	if _, err := io.WriteString(l.w, l.newline(1)); err != nil {
		return err
	}
	return write(trimmed{l.w, l.opening, ""}, rest, "", l.indent)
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
