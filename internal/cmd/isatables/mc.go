package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os/exec"
	"slices"
	"strings"
)

// encoding is an instruction without its literal.
type encoding [3]uint32

func (e encoding) with(settings ...setting) encoding {
	for _, s := range settings {
		mask := uint32(1<<s.width-1) << (s.low % 32)
		e[s.low/32] = e[s.low/32]&^mask | s.value<<(s.low%32)&mask
	}
	return e
}

// reading is what llvm-mc makes of an encoding. It is zero if that is no instruction.
type reading struct {
	name     string
	operands []string
}

// Both are s_nop. An instruction that always has a literal takes the filler for it.
const (
	filler, fillerText       = 0xbf801234, "s_nop 0x1234"
	separator, separatorText = 0xbf807777, "s_nop 0x7777"
)

type disassembler struct{ tool, cpu, features string }

// read disassembles each encoding on its own.
func (d disassembler) read(f *format, encodings []encoding) []reading {
	if len(encodings) == 0 {
		return nil
	}
	var input bytes.Buffer
	for _, e := range encodings {
		writeGroup(&input, append(e[:f.words:f.words], filler, filler)...)
		writeGroup(&input, separator)
	}
	command := exec.CommandContext(context.Background(), d.tool, "-disassemble", "-triple=amdgcn-amd-amdhsa", "-mcpu="+d.cpu, "-mattr="+d.features)
	command.Stdin = &input
	output, err := command.Output() // It fails whenever one encoding is invalid.
	if command.ProcessState == nil {
		log.Fatal(err)
	}
	texts := strings.Split(string(output), separatorText)
	if len(texts) != len(encodings)+1 {
		// Some invalid encodings crash it.
		if len(encodings) == 1 {
			return []reading{{}}
		}
		half := len(encodings) / 2
		return slices.Concat(d.read(f, encodings[:half]), d.read(f, encodings[half:]))
	}
	readings := make([]reading, len(encodings))
	for i := range readings {
		readings[i] = parseReading(f, texts[i])
	}
	return readings
}

// writeGroup puts bytes in brackets, which keeps an invalid instruction from running into the next.
func writeGroup(out *bytes.Buffer, words ...uint32) {
	out.WriteByte('[')
	for _, w := range words {
		fmt.Fprintf(out, "%d %d %d %d ", w&255, w>>8&255, w>>16&255, w>>24)
	}
	out.WriteString("]\n")
}

func parseReading(f *format, text string) reading {
	line, _, _ := strings.Cut(strings.TrimSpace(strings.Replace(text, "\t.text\n", "", 1)), "\n")
	if first, second, isDual := strings.Cut(line, " :: "); isDual {
		line = first
		if f.special == "secondHalf" {
			line = second
		}
	}
	if line == fillerText || strings.Contains(strings.ToLower(line), "invalid") {
		return reading{}
	}
	name, rest, _ := strings.Cut(line, " ")
	r := reading{name: strings.TrimSuffix(strings.TrimSuffix(name, "_e32"), "_e64")}
	depth, start := 0, 0
	for i, c := range rest + "," {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ',' && depth == 0:
			// Modifiers follow the last operand after a space.
			if operand, _, _ := strings.Cut(strings.TrimSpace(rest[start:i]), " "); operand != "" {
				r.operands = append(r.operands, operand)
			}
			start = i + 1
		}
	}
	return r
}
