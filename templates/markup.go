package templates

import (
	"context"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/a-h/templ"
)

// markup writes the elements that a page has hundreds of: cells, registers, table rows
// and choices. templ allocates for every value it prints, which made them most of a page's time.
type markup struct{ html []byte }

// literal is HTML written in this package. Only a constant converts to it unasked, so input cannot.
type literal string

var markups = sync.Pool{New: func() any { return new(markup) }}

// drawn makes a component of a function that writes markup.
func drawn(draw func(*markup)) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		m := markups.Get().(*markup)
		defer markups.Put(m)
		m.html = m.html[:0]
		draw(m)
		_, err := w.Write(m.html)
		return err
	})
}

func (m *markup) raw(html literal) *markup {
	m.html = append(m.html, html...)
	return m
}

// text writes text, or part of a quoted attribute value.
func (m *markup) text(text string) *markup {
	for i := range len(text) {
		switch text[i] {
		case '<', '>', '&', '"', '\'':
			m.html = append(m.html, templ.EscapeString(text)...)
			return m
		}
	}
	m.html = append(m.html, text...)
	return m
}

func (m *markup) number(n int) *markup {
	m.html = strconv.AppendInt(m.html, int64(n), 10)
	return m
}

// when writes HTML under a condition.
func (m *markup) when(condition bool, html literal) *markup {
	if condition {
		m.raw(html)
	}
	return m
}

func (m *markup) attribute(name literal, value string) *markup {
	return m.raw(" ").raw(name).raw(`="`).text(value).raw(`"`)
}

// picks writes the attributes of a button that selects a field.
func (m *markup) picks(in *Input, id string) *markup {
	return m.raw(` name="`).text(in.Prefix).raw(`pick"`).attribute("value", id)
}

// breakable lets a name wrap after each underscore.
func (m *markup) breakable(name string) *markup {
	for {
		head, rest, more := strings.Cut(name, "_")
		if m.text(head); !more {
			return m
		}
		m.raw("_<wbr>")
		name = rest
	}
}

func breakable(name string) templ.Component {
	return drawn(func(m *markup) { m.breakable(name) })
}

// Prose draws one of the engine's sentences, with registers, addresses and identifiers set as code.
func Prose(text string) templ.Component {
	return drawn(func(m *markup) {
		for spaced := range strings.SplitAfterSeq(text, " ") {
			word := strings.TrimRight(spaced, " .,;:")
			code := isCode(word)
			m.when(code, "<code>").text(word).when(code, "</code>").text(spaced[len(word):])
		}
	})
}

func isCode(word string) bool {
	sgpr := len(word) > 1 && word[0] == 's' && strings.IndexByte("[0123456789", word[1]) >= 0
	return sgpr || strings.HasPrefix(word, "0x") || strings.Contains(word, "_")
}
