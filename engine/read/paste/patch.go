package paste

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/read/lex"
)

const (
	// Absent is the text of a side whose file does not exist, as a unified diff names it.
	Absent = "/dev/null"
	// Heading starts the line after a Gap that holds the text of a hunk's header: the declaration that the hunk lies in.
	Heading = "@@ "
	// Opaque starts the text of a side that a diff changes without giving its lines, such as a binary.
	Opaque = "(the diff has no plain lines of this file"
)

// Change is what a unified diff shows of one file: its text before and after, with a Gap where lines are left out.
type Change struct {
	Name  string
	Sides [2]string
}

type hunk struct {
	// start and left are the first line and the number of lines still to come, on each side.
	start, left [2]int
	heading     string
	// lines keep their marks.
	lines []string
}

type patchedFile struct {
	name   string
	absent [2]bool
	opaque bool
	// named says that the --- and +++ lines have been read.
	named bool
	hunks []*hunk
	// blobs has the start of git's hash of each side.
	blobs [2]string
}

// Changes splits a unified diff into its files. It gives nil for any other text.
func Changes(text string) []Change {
	// A diff's own lines can hold fences and quotations, so it is unwrapped only where it must be.
	text = plainCharacters(uncolour(text))
	if !hasDiffHeader(text) {
		text = unwrap(text)
	}
	if !hasDiffHeader(text) {
		// Lines that were copied with their "+" are one side, and no diff.
		if !isDiff(text) || !lex.HasAny("\n"+text, "\n-", "\n ") {
			return nil
		}
		text = "@@ -1,0 +1,0 @@\n" + text
	}
	files := readPatch(strings.Split(strings.TrimRight(text, "\n"), "\n"))
	context := widestContext(files)
	var changes []Change
	for _, f := range files {
		changes = append(changes, Change{Name: f.name, Sides: [2]string{f.side(0, context), f.side(1, context)}})
	}
	return changes
}

// hasDiffHeader passes over a diff that source code quotes in a comment.
func hasDiffHeader(text string) bool {
	for _, start := range []string{"diff --git ", "@@ -", "@@@ -", "Binary files "} {
		if strings.HasPrefix(text, start) {
			return true
		}
		if before, _, found := strings.Cut(text, "\n"+start); found {
			inComment := strings.LastIndex("\n"+before, "\n/*") > strings.LastIndex(before, "*/")
			return !inComment
		}
	}
	return false
}

func readPatch(lines []string) (files []*patchedFile) {
	var f *patchedFile
	var h *hunk
	begin := func(name string) {
		f = &patchedFile{name: name}
		files = append(files, f)
	}
	for i, line := range lines {
		namesFile := strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ")
		if h != nil && !namesFile && h.take(line) {
			continue
		}
		h = nil
		switch {
		case strings.HasPrefix(line, "diff --git "), strings.HasPrefix(line, "diff --cc "):
			begin(lastPath(line))
		case namesFile:
			if f == nil || f.named || len(f.hunks) > 0 {
				begin("")
			}
			before, after := pathOf(line[4:]), pathOf(lines[i+1][4:])
			f.name, f.named, f.absent = after, true, [2]bool{before == Absent, after == Absent}
			if after == Absent {
				f.name = before
			}
		case strings.HasPrefix(line, "@@ -"):
			if f == nil {
				begin("")
			}
			h = readHunkHeader(line)
			f.hunks = append(f.hunks, h)
		case strings.HasPrefix(line, "Binary files "):
			if f == nil || f.named || f.opaque {
				begin(lastPath(strings.TrimSuffix(line, " differ")))
			}
			f.opaque = true
		case f == nil:
		case line == "GIT binary patch", strings.HasPrefix(line, "@@@ -"):
			f.opaque = true
		case strings.HasPrefix(line, "index "):
			hashes, _, _ := strings.Cut(line[len("index "):], " ")
			f.blobs[0], f.blobs[1], _ = strings.Cut(hashes, "..")
		case strings.HasPrefix(line, "new file mode"):
			f.absent[0] = true
		case strings.HasPrefix(line, "deleted file mode"):
			f.absent[1] = true
		}
	}
	return files
}

func lastPath(line string) string {
	if at := strings.LastIndex(line, " b/"); at >= 0 {
		return pathOf(line[at+1:])
	}
	return pathOf(line[strings.LastIndexByte(line, ' ')+1:])
}

func pathOf(text string) string {
	text, _, _ = strings.Cut(text, "\t")
	text = strings.Trim(text, `" `)
	if strings.HasPrefix(text, "a/") || strings.HasPrefix(text, "b/") {
		return text[2:]
	}
	return text
}

func readHunkHeader(line string) *hunk {
	ranges, heading, _ := strings.Cut(line[len("@@ "):], "@@")
	h := &hunk{heading: strings.TrimSpace(heading)}
	words := strings.Fields(ranges)
	for side, word := range words[:min(len(words), 2)] {
		start, count, _ := strings.Cut(word[1:], ",")
		h.start[side], _ = strconv.Atoi(start) // people edit these, and the marks decide
		h.left[side], _ = strconv.Atoi(cmp.Or(count, "1"))
	}
	return h
}

// take adds a line that belongs to the hunk. It goes on past the header's counts, which an edited diff has wrong.
func (h *hunk) take(line string) bool {
	complete := h.left[0] <= 0 && h.left[1] <= 0
	switch {
	case line == "" && complete, strings.HasPrefix(line, `\`):
		return true
	case complete && strings.TrimSpace(line) == "--": // a mail's signature follows
		return false
	case line == "" || line[0] == '\t': // the mark was trimmed away
		line = " " + line
	case !strings.ContainsAny(line[:1], "+- "):
		return false
	}
	for side := range h.left {
		if shows(line, side) {
			h.left[side]--
		}
	}
	h.lines = append(h.lines, line)
	return true
}

func shows(line string, side int) bool { return line[0] == ' ' || line[0] == "-+"[side] }

// context counts the unchanged lines at the hunk's two ends.
func (h *hunk) context() (leading, trailing int) {
	for leading < len(h.lines) && h.lines[leading][0] == ' ' {
		leading++
	}
	for trailing < len(h.lines) && h.lines[len(h.lines)-1-trailing][0] == ' ' {
		trailing++
	}
	return leading, trailing
}

func widestContext(files []*patchedFile) (widest int) {
	for _, f := range files {
		for _, h := range f.hunks {
			leading, trailing := h.context()
			widest = max(widest, leading, trailing)
		}
	}
	return widest
}

// mayGoOn reports whether the file may have lines after the hunk. A diff does not say,
// but a context that stops short of the widest, or at a count that nobody asks for, has met the end.
func (h *hunk) mayGoOn(widest int) bool {
	if h.left[0] > 0 || h.left[1] > 0 {
		return true
	}
	leading, trailing := h.context()
	usual := trailing == 3 || trailing%5 == 0 || trailing == leading
	return trailing == widest && usual
}

func (f *patchedFile) side(side, widestContext int) string {
	opaque := f.opaque
	for _, h := range f.hunks {
		leading, _ := h.context()
		opaque = opaque || leading == len(h.lines) && h.left != [2]int{} // as git diff --word-diff writes it
	}
	switch {
	case f.absent[side]:
		return Absent
	case opaque:
		return fmt.Sprintf("%s, %s)\n", Opaque, [...]string{"before", "after"}[side])
	}
	var text strings.Builder
	for n, h := range f.hunks {
		if n > 0 || max(h.start[0], h.start[1]) > 1 {
			text.WriteString(Gap + "\n" + Heading + h.heading + "\n")
		}
		for _, line := range h.lines {
			if shows(line, side) {
				text.WriteString(unmistakable(line[1:]) + "\n")
			}
		}
	}
	if last := len(f.hunks) - 1; last >= 0 && f.hunks[last].mayGoOn(widestContext) && !f.isWhole() {
		text.WriteString(Gap + "\n")
	}
	return text.String()
}

// isWhole reports whether it is proved that the diff has all of a file: it is new or gone, or the lines have git's hash of it.
func (f *patchedFile) isWhole() bool {
	var text strings.Builder
	for _, line := range f.hunks[0].lines {
		if shows(line, 1) {
			text.WriteString(line[1:] + "\n")
		}
	}
	hash := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", text.Len(), &text)) //nolint:gosec // git's name for the content
	return f.absent != [2]bool{} || f.blobs[1] != "" && strings.HasPrefix(hex.EncodeToString(hash[:]), f.blobs[1])
}

// unmistakable indents a file's own line that looks like one of those which are put between them.
func unmistakable(line string) string {
	if strings.HasPrefix(line, Heading) || strings.HasPrefix(line, titleStart) || line == Gap {
		return " " + line
	}
	return line
}
