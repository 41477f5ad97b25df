// Package diag holds the one message type behind the terminal's caret, the JSON
// and the editor's underline.
package diag

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
)

// Severity says whether a message stops the answer, qualifies it, or only informs.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Span is a place in the text as the user gave it. Line and Column count from 1;
// Column and Length are in characters. The zero Span is nowhere.
type Span struct {
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
	Length int `json:"length,omitempty"`
	// Header is set for a place in an included file. The other fields then give the text's own #include that leads there.
	Header *HeaderSpan `json:"header,omitempty"`
}

// HeaderSpan is a place in an included file.
type HeaderSpan struct {
	File string `json:"file"`
	Span
	// Text is the whole line.
	Text string `json:"-"`
}

// Where names the line in a sentence. A header goes by its last name, since sentences travel in links.
func (s Span) Where() string {
	if s.Header != nil {
		return fmt.Sprintf("line %d of %s", s.Header.Line, path.Base(s.Header.File))
	}
	return fmt.Sprintf("line %d", s.Line)
}

// Diagnostic is a message for the user. It is plain text, and may quote the input.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	Message  string   `json:"message"`
	// Hint says what to try.
	Hint string `json:"hint,omitempty"`
	Span
	// Offset is the place in a binary file, in bytes from 0.
	Offset *int64 `json:"byte_offset,omitempty"`
	// message and hint are Message and Hint with their code marked.
	message, hint Prose
	// pageHint, where it is set, takes the place of a hint that names a command or a flag.
	pageHint Prose
}

func newDiagnostic(severity Severity, code Code, message Prose) *Diagnostic {
	return &Diagnostic{Severity: severity, Code: code, Message: message.Text, message: message}
}

// Errorf makes a message that stops the answer. Its format, like every other here, marks code as Prosef's does.
func Errorf(code Code, format string, args ...any) *Diagnostic {
	return newDiagnostic(Error, code, Prosef(format, args...))
}

// Warnf makes a message that qualifies the answer.
func Warnf(code Code, format string, args ...any) *Diagnostic {
	return newDiagnostic(Warning, code, Prosef(format, args...))
}

// Notef makes a message that only informs.
func Notef(code Code, format string, args ...any) *Diagnostic {
	return newDiagnostic(Note, code, Prosef(format, args...))
}

// At places the message in the text.
func (d *Diagnostic) At(span Span) *Diagnostic {
	d.Span = span
	return d
}

// AtByte places the message in a binary file.
func (d *Diagnostic) AtByte(offset int64) *Diagnostic {
	d.Offset = &offset
	return d
}

// Try adds what the user can do about it.
func (d *Diagnostic) Try(format string, args ...any) *Diagnostic {
	d.hint = Prosef(format, args...)
	d.Hint = d.hint.Text
	return d
}

// TryOnPage gives the hint for the web page, where the one of Try names a command or a flag.
func (d *Diagnostic) TryOnPage(format string, args ...any) *Diagnostic {
	d.pageHint = Prosef(format, args...)
	return d
}

// Reword replaces the message.
func (d *Diagnostic) Reword(message Prose) *Diagnostic {
	d.Message, d.message = message.Text, message
	return d
}

// Prefix puts words before the message.
func (d *Diagnostic) Prefix(format string, args ...any) *Diagnostic {
	return d.Reword(Prosef(format, args...).Then(d.Prose()))
}

// Then puts more after the message.
func (d *Diagnostic) Then(more Prose) *Diagnostic { return d.Reword(d.Prose().Then(more)) }

// Prose is the message with its code marked.
func (d *Diagnostic) Prose() Prose { return d.message.OrPlain(d.Message) }

// HintProse is the hint with its code marked.
func (d *Diagnostic) HintProse() Prose { return d.hint.OrPlain(d.Hint) }

// PageHint is HintProse for the web page.
func (d *Diagnostic) PageHint() Prose {
	if d.pageHint.Text != "" {
		return d.pageHint
	}
	return d.HintProse()
}

// OrPlain drops the marks where a caller has set the text itself.
func (p Prose) OrPlain(text string) Prose {
	if p.Text == text {
		return p
	}
	return Prose{Text: text}
}

// Error gives the place and the cause on one line.
func (d *Diagnostic) Error() string {
	switch {
	case d.Header != nil:
		return fmt.Sprintf("%s:%d:%d: %s", d.Header.File, d.Header.Line, d.Header.Column, d.Message)
	case d.Column > 0:
		return fmt.Sprintf("line %d, column %d: %s", d.Line, d.Column, d.Message)
	case d.Line > 0:
		return fmt.Sprintf("line %d: %s", d.Line, d.Message)
	case d.Offset != nil:
		return fmt.Sprintf("byte %d: %s", *d.Offset, d.Message)
	}
	return d.Message
}

// From returns the Diagnostic in err's chain, or wraps any other error in one.
func From(err error) *Diagnostic {
	if d, ok := errors.AsType[*Diagnostic](err); ok {
		return d
	}
	return Errorf(Failed, "%v", err)
}

// WithoutPath drops the operation and path of a file's error, for a message that names the file itself.
func WithoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
