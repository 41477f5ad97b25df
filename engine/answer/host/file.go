package host

import (
	"fmt"
	"strconv"
	"strings"

	"kernmap/engine/layout"
)

// File collects the structs of one or more kernels.
type File struct {
	dialect    *dialect
	withHidden bool
	types      scope
	code       strings.Builder
}

// NewFile starts a file. With withHidden its structs cover the whole segment.
func NewFile(language string, withHidden bool) (*File, error) {
	d, err := dialectOf(language)
	if err != nil {
		return nil, err
	}
	f := &File{dialect: d, withHidden: withHidden, types: newScope()}
	f.code.WriteString(d.prelude)
	return f, nil
}

// Add writes the struct KERNEL_args, and gives the name that it got. A kernel with no bytes to pass
// gets only a comment and no name, since C has no empty struct.
func (f *File) Add(kernel string, l *layout.Layout) (string, error) {
	name := identifier(kernel)
	// Inside a class, Python would mangle a nested struct's name that starts so.
	if strings.HasPrefix(name, "__") {
		name = identifier(strings.TrimLeft(name, "_"))
	}
	r, err := recordOf(f.types.claim(name+"_args"), l, f.withHidden)
	if err != nil {
		return "", err
	}
	if r.size == 0 {
		f.comment(append(r.comments, "There is nothing to pass, so it has no struct."))
		return "", nil
	}
	for _, m := range r.members {
		if m.nested != nil {
			m.nested.name = f.types.claim(identifier(m.nested.name))
			f.write(m.nested)
		}
	}
	f.write(r)
	return r.name, nil
}

func (f *File) String() string { return f.code.String() }

func (f *File) comment(lines []string) {
	f.code.WriteString("\n")
	for _, line := range lines {
		fmt.Fprintf(&f.code, "%s %s\n", f.dialect.comment, plainComment(line))
	}
}

// commentColumn bounds how far one long declaration pushes the comments of the others.
const commentColumn = 52

func (f *File) write(r *record) {
	d, out := f.dialect, &f.code
	r.settleNames(d)
	f.comment(r.comments)
	fmt.Fprintf(out, d.open, r.name)
	lines, width := make([]string, len(r.members)), 0
	for i, m := range r.members {
		lines[i] = d.declare(m)
		width = max(width, min(len(lines[i]), commentColumn))
	}
	for i, m := range r.members {
		comment := strconv.Itoa(m.offset)
		if m.comment != "" {
			comment += ": " + plainComment(m.comment[:min(len(m.comment), maxName)])
		}
		fmt.Fprintf(out, "%-*s  %s %s\n", width, lines[i], d.comment, comment)
	}
	out.WriteString(d.close)
	for _, m := range r.members {
		if !m.filler {
			fmt.Fprintf(out, d.checkOffset, r.name, m.name, m.offset)
		}
	}
	fmt.Fprintf(out, d.checkSize, r.name, r.size)
}
