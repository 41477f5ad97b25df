// Package decode reads a dump of a kernarg buffer, and gives each field's value.
package decode

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/paste"
)

// MaxBytes bounds a dump once its repeated lines are written out.
const MaxBytes = 1 << 20

// maxText has room for MaxBytes in the widest format, gdb's x/xb with symbols.
const maxText = 12 * MaxBytes

// Dump is the bytes of a buffer, taken to begin at the start of the segment.
type Dump struct {
	// Format says how the text was read.
	Format string
	Bytes  []byte
	Notes  []*diag.Diagnostic
}

// The formats.
const (
	formatPlain   = "plain hex"
	formatWords   = "little-endian words"
	formatXXD     = "xxd"
	formatSwapped = "xxd -e"
	formatHexdump = "hexdump -C"
	formatGDB     = "gdb"
)

// Parse reads plain hex, or the output of xxd, od, hexdump, objdump -s, readelf -x, or gdb's x/x in any unit size.
func Parse(text string) (*Dump, error) {
	if len(text) > maxText {
		return nil, tooLarge()
	}
	lines, err := linesOf(text)
	if err != nil {
		return nil, err
	}
	var rows []row
	var plain []plainLine
	hasColumn, repeat := hasAddressColumn(lines), false
	isSection := isSectionDump(lines)
	for _, line := range lines {
		r, ok := readRow(line.text, len(rows) > 0, hasColumn)
		if isSection {
			r, ok = readSectionRow(line.text)
		}
		switch {
		case ok:
			r.line, r.afterRepeat, repeat = line.number, repeat, false
			rows = append(rows, r)
		case line.text == "*" && len(rows) > 0:
			repeat = true
		default:
			plain = append(plain, line)
		}
	}
	if len(rows) == 0 {
		return readPlain(plain)
	}
	dump, err := assembleInAnyRadix(rows)
	if err != nil {
		return nil, err
	}
	if len(plain) > 0 {
		dump.Notes = append(dump.Notes, diag.Warnf(diag.DumpLineSkipped, "Skipped as no part of the dump: %s, starting with %.40q.",
			diag.Count(len(plain), "line"), plain[0].text))
	}
	if repeat {
		dump.Notes = append(dump.Notes, diag.Warnf(diag.DumpCut, "The dump ends in *, so it does not say how often its last line repeats."))
	}
	return dump, nil
}

// linesOf gives the lines that may hold a part of the dump.
func linesOf(text string) ([]plainLine, error) {
	var lines []plainLine
	number := 0
	for line := range strings.Lines(paste.Clean(text)) {
		number++
		if trimmed := strings.TrimSpace(line); !isChatter(trimmed) {
			lines = append(lines, plainLine{number: number, text: trimmed, indent: strings.Index(line, trimmed)})
		}
		if len(lines) > MaxBytes/4 {
			return nil, tooLarge()
		}
	}
	return lines, nil
}

// isChatter recognises what is copied along with a dump: prompts and comments.
func isChatter(line string) bool {
	return line == "" || isSectionHeading(line) || lex.StartsWithAny(line, "(gdb)", "(rocgdb)", "(lldb)", "$ ", "#", "//")
}

// byteOrder tells xxd -e from xxd -g by the text column, since the groups look alike.
func byteOrder(rows []row, dump *Dump) (littleEndian bool) {
	first := rows[0]
	if first.format == formatGDB || first.format == formatSection || first.wordSize() <= 1 {
		return first.format == formatGDB
	}
	if first.format == formatHexdump {
		return wordOrder(rows, dump)
	}
	for _, r := range rows {
		if forward, backward := r.agrees(false), r.agrees(true); forward != backward {
			if backward {
				dump.Format = formatSwapped
			}
			return backward
		}
	}
	if len(rows[0].groups[0]) > 4 {
		dump.Notes = append(dump.Notes, diag.Warnf(diag.DumpOrder, "The groups are read in memory order, as xxd -g prints them, but the text does not rule out xxd -e.").
			Try("If the values look wrong, dump again with plain xxd."))
	}
	return false
}

// wordOrder is little-endian, as od and hexdump print words, unless the text column says otherwise.
func wordOrder(rows []row, dump *Dump) (littleEndian bool) {
	if slices.ContainsFunc(rows, func(r row) bool { return r.agrees(false) && !r.agrees(true) }) {
		dump.Format = formatPlain
		return false
	}
	dump.Format = formatWords
	first := rows[0]
	fromOD := len(first.address) == 6 || len(first.address) == 7
	if !fromOD && !strings.HasPrefix(first.groups[0], "0x") {
		dump.Notes = append(dump.Notes, diag.Warnf(diag.DumpOrder, "The groups are read as little-endian words, but they may be in memory order.").
			Try("If the values look wrong, dump again with plain xxd."))
	}
	return true
}

// assembleInAnyRadix reads the addresses in the radix in which they fit the lines.
func assembleInAnyRadix(rows []row) (*Dump, error) {
	var found *Dump
	var fault error
	for _, radix := range radixes(rows[0]) {
		switch dump, err := assemble(rows, radix); {
		case err != nil:
			fault = cmp.Or(fault, err)
		case rows[0].format == formatXXD:
			return dump, nil // -d is too rare to put plain xxd in doubt
		case found == nil:
			found = dump
		case !bytes.Equal(found.Bytes, dump.Bytes):
			return nil, diag.Errorf(diag.BadDump, "the addresses may be octal, decimal or hexadecimal, which gives %d or %d bytes", len(found.Bytes), len(dump.Bytes)).
				Try("Dump again with `od -Ax -tx1` or `hexdump -C`.")
		}
	}
	if found == nil {
		return nil, fault
	}
	return found, nil
}

func assemble(rows []row, radix int) (*Dump, error) {
	dump := &Dump{Format: rows[0].format}
	littleEndian := byteOrder(rows, dump)
	var start uint64
	var previous []byte
	for i, r := range rows {
		at := diag.Span{Line: r.line}
		address, err := strconv.ParseUint(r.address, radix, 64)
		if err != nil {
			return nil, diag.Errorf(diag.BadDump, "the address %s does not follow from the lines before", r.address).At(at).Try(wholeHint)
		}
		if i == 0 {
			start = address
		}
		next := start + uint64(len(dump.Bytes))
		skipsWholeRows := address > next && len(previous) > 0 && (address-next)%uint64(len(previous)) == 0
		switch {
		case r.afterRepeat && skipsWholeRows:
			if address-next > MaxBytes {
				return nil, tooLarge().At(at)
			}
			dump.Bytes = append(dump.Bytes, bytes.Repeat(previous, int(address-next)/len(previous))...)
		case len(r.groups) == 0 && address < next && next-address < rows[i-1].wordSize():
			// od and hexdump fill the last word up with zeros, and then print the true end.
			dump.Bytes = dump.Bytes[:address-start]
		case address != next:
			return nil, diag.Errorf(diag.BadDump, "the address is %#x, but the lines before end at %#x", address, next).At(at).Try(wholeHint)
		}
		previous, err = r.bytes(littleEndian)
		if err != nil {
			return nil, err
		}
		dump.Bytes = append(dump.Bytes, previous...)
		if len(dump.Bytes) > MaxBytes {
			return nil, tooLarge().At(at)
		}
	}
	if len(dump.Bytes) == 0 {
		return nil, noBytes()
	}
	// A debugger's addresses are never near 0, but a file's offsets are.
	if start != 0 && start < 1<<16 {
		dump.Notes = append(dump.Notes, diag.Warnf(diag.DumpStart, "The dump starts at %#x, and that is taken for the start of the segment.", start))
	}
	return dump, nil
}

const (
	formatsHint = "Paste plain hex, or the output of xxd, od -Ax -tx1, hexdump -C or gdb's x/64xw."
	wholeHint   = "Paste one dump in hexadecimal, with no line left out."
)

func notHex(word string, line int) error {
	return diag.Errorf(diag.BadDump, "%.40q is not a run of whole bytes in hexadecimal", word).At(diag.Span{Line: line}).Try(formatsHint)
}

func noBytes() error { return diag.Errorf(diag.BadDump, "the dump holds no bytes").Try(formatsHint) }

func tooLarge() *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the dump is larger than the limit of %d MiB", MaxBytes>>20).Try("Dump only the kernarg buffer.")
}
