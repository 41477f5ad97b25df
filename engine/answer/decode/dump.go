// Package decode reads a dump of a kernarg buffer, and gives each field's value.
package decode

import (
	"bytes"
	"slices"
	"strings"

	"kernmap/engine/diag"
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

// Parse reads plain hex, or the output of xxd, hexdump -C, or gdb's x/x in any unit size.
func Parse(text string) (*Dump, error) {
	if len(text) > maxText {
		return nil, tooLarge()
	}
	var rows []row
	var plain []plainLine
	number, repeat := 0, false
	for line := range strings.Lines(paste.Clean(text)) {
		number++
		line = strings.Trim(line, " \t\r\n")
		if r, ok := readRow(line, len(rows) > 0); ok {
			r.line, r.afterRepeat, repeat = number, repeat, false
			rows = append(rows, r)
		} else if line == "*" && len(rows) > 0 {
			repeat = true
		} else if !isChatter(line) {
			plain = append(plain, plainLine{number, line})
		}
		if len(rows)+len(plain) > MaxBytes/4 {
			return nil, tooLarge()
		}
	}
	if len(rows) == 0 {
		return readPlain(plain)
	}
	dump, err := assemble(rows)
	if err != nil {
		return nil, err
	}
	if len(plain) > 0 {
		dump.Notes = append(dump.Notes, diag.Warnf("dump_line_skipped", "Skipped as no part of the dump: %s, starting with %.40q.",
			diag.Count(len(plain), "line"), plain[0].text))
	}
	if repeat {
		dump.Notes = append(dump.Notes, diag.Warnf("dump_cut", "The dump ends in *, so it does not say how often its last line repeats."))
	}
	return dump, nil
}

// isChatter recognises what is copied along with a dump: prompts and comments.
func isChatter(line string) bool {
	return line == "" || slices.ContainsFunc([]string{"(gdb)", "(rocgdb)", "(lldb)", "$ ", "#", "//"},
		func(prefix string) bool { return strings.HasPrefix(line, prefix) })
}

// byteOrder tells xxd -e from xxd -g by the text column, since the groups look alike.
func byteOrder(rows []row, dump *Dump) (littleEndian bool) {
	if first := rows[0]; first.format != formatXXD || len(first.groups) == 0 || len(first.groups[0]) <= 2 {
		return first.format == formatGDB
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
		dump.Notes = append(dump.Notes, diag.Warnf("dump_order", "The groups are read in memory order, as xxd -g prints them, but the text does not rule out xxd -e.").
			Try("If the values look wrong, dump again with plain xxd."))
	}
	return false
}

func assemble(rows []row) (*Dump, error) {
	dump := &Dump{Format: rows[0].format}
	littleEndian := byteOrder(rows, dump)
	start := rows[0].address
	var previous []byte
	for _, r := range rows {
		at := diag.Span{Line: r.line}
		next := start + uint64(len(dump.Bytes))
		if r.afterRepeat && r.address > next && len(previous) > 0 && (r.address-next)%uint64(len(previous)) == 0 {
			if r.address-next > MaxBytes {
				return nil, tooLarge().At(at)
			}
			dump.Bytes = append(dump.Bytes, bytes.Repeat(previous, int(r.address-next)/len(previous))...)
		} else if r.address != next {
			return nil, diag.Errorf("bad_dump", "the address is %#x, but the lines before end at %#x", r.address, next).
				At(at).Try("Paste one dump in hexadecimal, with no line left out.")
		}
		var err error
		if previous, err = r.bytes(littleEndian); err != nil {
			return nil, err
		}
		if dump.Bytes = append(dump.Bytes, previous...); len(dump.Bytes) > MaxBytes {
			return nil, tooLarge().At(at)
		}
	}
	if len(dump.Bytes) == 0 {
		return nil, noBytes()
	}
	// A debugger's addresses are never near 0, but a file's offsets are.
	if start != 0 && start < 1<<16 {
		dump.Notes = append(dump.Notes, diag.Warnf("dump_start", "The dump starts at %#x, and that is taken for the start of the segment.", start))
	}
	return dump, nil
}

const formatsHint = "Paste plain hex, or the output of xxd, hexdump -C or gdb's x/64xw."

func notHex(word string, line int) error {
	return diag.Errorf("bad_dump", "%.40q is not a run of whole bytes in hexadecimal", word).At(diag.Span{Line: line}).Try(formatsHint)
}

func noBytes() error { return diag.Errorf("bad_dump", "the dump holds no bytes").Try(formatsHint) }

func tooLarge() *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the dump is larger than the limit of %d MiB", MaxBytes>>20).Try("Dump only the kernarg buffer.")
}
