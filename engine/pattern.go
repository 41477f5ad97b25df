package engine

import (
	"strings"
	"unicode/utf8"
)

// stepsPerByte bounds the work of matching one name. Only a pattern and a name that both repeat themselves come near it.
const stepsPerByte = 16

// pattern matches whole names, with * for any characters and ? for one.
// A regular expression would cost the pattern's length for each byte of each name, and cannot be stopped.
type pattern struct {
	text string
	// tooCostly is set once a name has taken too many steps. Nothing matches after that.
	tooCostly bool
}

// newPattern joins each run of stars into one, so that a run is not walked again for every name.
func newPattern(text string) *pattern {
	for strings.Contains(text, "**") {
		text = strings.ReplaceAll(text, "**", "*")
	}
	return &pattern{text: text}
}

func (p *pattern) matches(name string) bool {
	rest, steps := p.text, stepsPerByte*len(name)
	// After a mismatch, the last star takes one more character, and matching resumes behind it.
	var afterStar, resume string
	hasStar := false
	for name != "" && !p.tooCostly {
		steps--
		p.tooCostly = steps < 0
		switch {
		case strings.HasPrefix(rest, "*"):
			rest = rest[1:]
			afterStar, resume, hasStar = rest, name, true
		case strings.HasPrefix(rest, "?"):
			rest, name = rest[1:], afterFirstCharacter(name)
		case rest != "" && rest[0] == name[0]:
			rest, name = rest[1:], name[1:]
		case hasStar:
			resume = afterFirstCharacter(resume)
			rest, name = afterStar, resume
		default:
			return false
		}
	}
	return !p.tooCostly && strings.TrimPrefix(rest, "*") == ""
}

func afterFirstCharacter(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[size:]
}
