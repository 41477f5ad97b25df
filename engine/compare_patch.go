package engine

import (
	"bytes"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
)

// Absent is the text of a side whose file does not exist, as a unified diff names it.
const Absent = "/dev/null"

// IsAbsent reports whether a side's content is Absent.
func IsAbsent(data []byte) bool { return string(bytes.TrimSpace(data)) == Absent }

// SplitPatch gives the old and the new text of a unified diff. A side without a kernel is Absent if the other has one.
func SplitPatch(text string) (sides [2]string, ok bool) {
	if sides[Old], sides[New], ok = paste.Sides(text); !ok {
		return sides, false
	}
	var empty [2]bool
	for side := range sides {
		sides[side] = withoutMarks(sides[side])
		d, err := Open([]byte(sides[side]), Options{})
		if err == nil {
			_, err = d.chosenKernels()
		}
		empty[side] = err != nil && (diag.From(err).Code == "no_kernel" || diag.From(err).Code == "empty")
	}
	for side := range sides {
		if empty[side] && !empty[1-side] {
			sides[side] = Absent
		}
	}
	return sides, true
}

// withoutMarks drops the blanks that paste leaves for a diff's first column and for the other side's lines.
func withoutMarks(side string) string {
	var text strings.Builder
	for line := range strings.SplitSeq(side, "\n") {
		if line != paste.Gap && line != "" {
			text.WriteString(line[1:] + "\n")
		} else if line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

// leavesLinesOut recognises a side of a unified diff that is not the whole file.
func leavesLinesOut(text string) bool {
	return strings.HasPrefix(text, paste.Gap+"\n") || strings.Contains(text, "\n"+paste.Gap+"\n")
}
