// Package lex has the small tests on text that every reader needs.
package lex

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// StartsWithAny reports whether a text has any of the prefixes.
func StartsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasAny reports whether a text contains any of the parts.
func HasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// IsDigit takes only those of ASCII.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsWord reports an ASCII letter, a digit or an underscore.
func IsWord(c byte) bool {
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return isLetter || IsDigit(c) || c == '_'
}

// EndsWord is the opposite of IsWord, for strings.FieldsFunc and its kin.
func EndsWord(r rune) bool { return r >= utf8.RuneSelf || !IsWord(byte(r)) }
