package listing

import (
	"strconv"
	"strings"

	"kernmap/engine/read/isa"
	"kernmap/engine/read/lex"
)

// Line is one line of a listing, taken apart.
type Line struct {
	// Instruction is without address, encoding and comment. It is empty for a line that has none.
	Instruction string
	// Check is the prefix of a FileCheck line: "GFX942" in "; GFX942-NEXT:". kind is what follows it.
	Check, kind string
	// body is what is left after the prefix.
	body       string
	address    uint64
	hasAddress bool
	// symbol and distance are those of a debugger's "<k+24>".
	symbol   string
	distance int
}

// families start the mnemonics.
var families = []string{"s_", "v_", "global_", "flat_", "buffer_", "tbuffer_", "scratch_", "ds_", "image_", "tensor_", "cluster_"}

func startsInstruction(text string) bool {
	word := text[:len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz0123456789_"))]
	rest := text[len(word):]
	endsWord := rest == "" || strings.ContainsAny(rest[:1], " \t")
	return endsWord && lex.StartsWithAny(word, families...)
}

// ParseLine reads a line as llc, llvm-objdump, rocgdb, the debug agent or a lit test has it.
func ParseLine(text string) Line {
	var l Line
	l.body = l.cutCheck(strings.TrimSpace(text))
	rest := l.cutAddress(strings.TrimSpace(strings.TrimPrefix(l.body, "=>")))
	if !startsInstruction(rest) {
		return l
	}
	rest, comment, _ := strings.Cut(rest, "//")
	rest, _, _ = strings.Cut(rest, ";")
	rest, _, _ = strings.Cut(rest, " # ")
	rest, _, _ = strings.Cut(rest, " <") // a branch's target
	l.Instruction = strings.TrimSpace(rest)
	if digits, _, found := strings.Cut(comment, ":"); found && !l.hasAddress { // llvm-objdump's "// 000000001700: C0020202"
		l.setAddress(strings.TrimSpace(digits))
	}
	return l
}

func (l *Line) setAddress(digits string) {
	address, err := strconv.ParseUint(strings.TrimPrefix(digits, "0x"), 16, 64)
	l.address, l.hasAddress = address, err == nil
}

func (l *Line) cutCheck(text string) string {
	commented := strings.TrimLeft(text, ";/# \t")
	prefix, rest, found := strings.Cut(commented, ":")
	startsUpper := prefix != "" && prefix[0] >= 'A' && prefix[0] <= 'Z'
	isPrefix := startsUpper && !strings.ContainsAny(prefix, " \t(<")
	isLabel := commented == text && prefix != "CHECK" && !strings.Contains(prefix, "-")
	if !found || !isPrefix || isLabel {
		return text
	}
	l.Check = prefix
	for _, kind := range []string{"LABEL", "NEXT", "DAG", "NOT", "SAME", "EMPTY", "COUNT"} {
		if before, _, has := strings.Cut(prefix, "-"+kind); has {
			l.Check, l.kind = before, kind
		}
	}
	return strings.TrimSpace(strings.NewReplacer("{{^}}", "", "{{$}}", "").Replace(rest))
}

// cutAddress takes off "0x7f00 <k+24>:" or "1700:", and the bytes that may follow.
func (l *Line) cutAddress(text string) string {
	end := strings.IndexAny(text, " \t:")
	if end <= 0 {
		return text
	}
	l.setAddress(text[:end])
	if !l.hasAddress {
		return text
	}
	rest := strings.TrimSpace(text[end:])
	if end := strings.LastIndex(rest, ">:"); strings.HasPrefix(rest, "<") && end > 0 {
		l.symbol, rest = rest[1:end], rest[end+1:]
		if plus := strings.LastIndexByte(l.symbol, '+'); plus >= 0 {
			l.distance, _ = strconv.Atoi(l.symbol[plus+1:]) // 0 for what is no distance
			l.symbol = l.symbol[:plus]
		}
	}
	rest = strings.TrimLeft(rest, ": \t")
	for {
		word, after, _ := strings.Cut(strings.Replace(rest, "\t", " ", 1), " ")
		if _, err := strconv.ParseUint(word, 16, 64); err != nil {
			return rest
		}
		rest = strings.TrimSpace(after)
	}
}

// WithoutChecks gives the text that a test's CHECK lines expect, with its lines kept.
func WithoutChecks(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		var l Line
		switch expected := l.cutCheck(strings.TrimSpace(line)); {
		case l.Check == "":
			out.WriteString(line)
		case l.kind == "NOT":
			out.WriteString("\n")
		default:
			out.WriteString(expected + "\n")
		}
	}
	return out.String()
}

// HasPattern reports whether FileCheck's patterns stand for some of the operands.
func (l *Line) HasPattern() bool {
	return strings.Contains(l.Instruction, "{{") || strings.Contains(l.Instruction, "[[")
}

// Instructions gives those of a line, which has several where a field of one line has joined them.
func Instructions(text string) []string {
	var found []string
	words := strings.Fields(text)
	start := -1
	for i := 0; i <= len(words); i++ {
		isSecondHalf := i > 0 && words[i-1] == "::" // of a dual instruction
		if i < len(words) && (isSecondHalf || !isa.IsMnemonic(words[i])) {
			continue
		}
		if start >= 0 {
			found = append(found, ParseLine(strings.Join(withoutAddress(words[start:i]), " ")).Instruction)
		}
		start = i
	}
	return found
}

// withoutAddress drops the "=> 0x7f00 <+8>:" that starts the next instruction's line.
func withoutAddress(words []string) []string {
	for i := 1; i < len(words); i++ {
		isAddress := strings.HasPrefix(words[i], "0x") && i+1 < len(words) && strings.HasPrefix(words[i+1], "<")
		if isAddress || words[i] == "=>" || strings.HasSuffix(words[i], ":") {
			return words[:i]
		}
	}
	return words
}
