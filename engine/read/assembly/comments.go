package assembly

import (
	"bytes"
	"strings"
)

// joinedLine stands for a line's end in a block comment, past which the statement goes on.
const joinedLine = "\v"

// blankComments keeps every line and column in its place. The assembler drops
// comments inside the metadata too, before it reads that as YAML.
func blankComments(text string) string {
	out := []byte(strings.ReplaceAll(text, joinedLine, " "))
	lastClose := strings.LastIndex(text, "*/")
	// Quotes before plainUntil are not looked at: one has been found open to the end of that line.
	plainUntil := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ';', '#', '/':
			length := commentLength(text, i, lastClose)
			blank(out, i, i+length)
			i += max(0, length-1)
		case '"', '\'':
			if i < plainUntil || isApostrophe(text, i) {
				continue
			}
			if n := quotedLength(text[i:]); n > 0 {
				i += n - 1
			} else {
				plainUntil = i + lineLength(text[i:])
			}
		}
	}
	return string(out)
}

// commentLength is 0 where no comment starts at the offset. lastClose is the offset of the text's last */.
func commentLength(text string, at, lastClose int) int {
	rest := text[at:]
	followsBlank := at == 0 || text[at-1] <= ' '
	switch {
	case rest[0] == ';', strings.HasPrefix(rest, "//"):
		return lineLength(rest)
	case rest[0] == '#' && followsBlank && !isPreprocessorWord(leadingSymbol(rest[1:])):
		return lineLength(rest)
	case strings.HasPrefix(rest, "/*") && lastClose >= at+2:
		return strings.Index(rest[2:], "*/") + 4
	}
	return 0
}

func isApostrophe(text string, at int) bool {
	followsWord := at > 0 && isSymbolByte(text[at-1])
	return text[at] == '\'' && followsWord && !strings.HasPrefix(text[at:], "''")
}

// blank wipes a comment. One that follows a statement's start does not end it.
func blank(text []byte, from, to int) {
	lineEnd := byte('\n')
	if bytes.IndexByte(text[from:to], '\n') >= 0 {
		if before := bytes.TrimRight(text[:from], " \t"); len(before) > 0 && before[len(before)-1] != '\n' {
			lineEnd = joinedLine[0]
		}
	}
	for i := from; i < to; i++ {
		if text[i] == '\n' {
			text[i] = lineEnd
		} else {
			text[i] = ' '
		}
	}
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// isPreprocessorWord tells the C preprocessor's lines, which a .S file may have, from comments.
func isPreprocessorWord(word string) bool {
	switch word {
	case "if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "include":
		return true
	}
	return false
}
