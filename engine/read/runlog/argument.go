package runlog

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// Argument is one argument's line.
type Argument struct {
	Index int
	// Type and Name are the metadata's, and are mostly empty for HIP.
	Type, Name string
	IsPointer  bool
	// Size is 0 unless it is logged, which only the newest format does for a value.
	Size int
	// Bytes starts with the value, or is empty. Old runtimes print 8 bytes, whatever the argument's size.
	Bytes []byte
	Line  int
}

// readArgument takes the parts of "Arg1: uint n = val:0x5 (size:0x4)".
func readArgument(declared, form, rest string, line int) *Argument {
	a := &Argument{IsPointer: form == "ptr:", Line: line}
	if words := strings.Fields(declared); len(words) > 0 {
		// A type without a name leaves two blanks before the "=".
		if !strings.HasSuffix(declared, "  ") {
			words, a.Name = words[:len(words)-1], words[len(words)-1]
		}
		a.Type = strings.Join(words, " ")
	}
	rest, size, _ := strings.Cut(rest, "(size:")
	if digits, _, isWhole := strings.Cut(size, ")"); isWhole {
		n, _ := strconv.ParseUint(digits, 0, 24) // what is no number is no size
		a.Size = int(n)
	}
	if form == "0x" { // a struct's first 64 bytes, in memory order
		a.Bytes, _ = hex.DecodeString(strings.ReplaceAll(rest, " ", "")) // it stops at the "..."
		return a
	}
	word, _, _ := strings.Cut(rest, " ")
	if n, isNumber := number(word, a.IsPointer); isNumber {
		a.Bytes = binary.LittleEndian.AppendUint64(nil, n)
	}
	return a
}

func number(word string, isPointer bool) (uint64, bool) {
	if word == "(nil)" {
		return 0, true
	}
	// On Windows a pointer has no 0x.
	if digits, isHex := strings.CutPrefix(word, "0x"); isHex || isPointer {
		n, err := strconv.ParseUint(digits, 16, 64)
		return n, err == nil
	}
	n, err := strconv.ParseInt(word, 10, 64)
	return uint64(n), err == nil
}

// WithoutValues spells a log that has the same layout as the launch, and nothing of its values and sizes.
func (l *Launch) WithoutValues() string {
	var out strings.Builder
	for _, a := range l.Arguments {
		value := fmt.Sprintf("val: (size:%#x)", a.Size)
		if a.IsPointer {
			value = "ptr:"
		}
		fmt.Fprintf(&out, "Arg%d: %s %s = %s\n", a.Index, a.Type, a.Name, value)
	}
	fmt.Fprintf(&out, "ShaderName : %s\n", l.Kernel)
	if l.SegmentSize > 0 {
		fmt.Fprintf(&out, "KernargSegmentByteSize = %d\n", l.SegmentSize)
	}
	return out.String()
}
