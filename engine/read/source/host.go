package source

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
)

// Host is a file of host code.
type Host struct {
	// Names lists its structs in order, and the indices of the methods are theirs.
	Names []string
	Notes []*diag.Diagnostic

	Reading
}

// ReadHost reads the structs of C or C++ code for x86-64.
func ReadHost(text string, options Options) (*Host, error) {
	options.Language = ctype.Host
	reading, err := read(text, options)
	if err != nil {
		return nil, err
	}
	file := reading.file
	// Those of headers are listed only for want of any other.
	inHeader := func(s parse.Struct) bool { return s.Type.Tag.Span.Header != nil }
	if own := slices.DeleteFunc(slices.Clone(file.Structs), inHeader); len(own) > 0 {
		file.Structs = own
	}
	if len(file.Structs) == 0 {
		return nil, diag.Errorf(diag.NoKernel, "the text holds no kernel, and no struct that could be read").
			Try("Paste a kernel, or a whole struct from its keyword to its closing brace. A template needs a struct that derives from an instance.")
	}
	h := &Host{Notes: file.Notes, Reading: reading}
	for _, s := range file.Structs {
		h.Names = append(h.Names, h.labels.name(cmp.Or(s.Type.Tag.String(), s.Declared, "struct")))
	}
	return h, nil
}

// Find gives the last struct that has the name, as its own or by a typedef or variable, or -1.
func (h *Host) Find(name string) int {
	for i, s := range slices.Backward(h.file.Structs) {
		if name == h.Names[i] || name == s.Type.Tag.Text || name == s.Declared {
			return i
		}
	}
	return -1
}

// Span is the place of a struct's name.
func (h *Host) Span(i int) diag.Span { return h.file.Structs[i].Type.Tag.Span }

// Layout lays a struct out as the buffer that a launcher fills. Each member is an argument.
func (h *Host) Layout(i int) (*layout.Layout, error) {
	s := h.file.Structs[i]
	size, fault := s.Type.Measure()
	if fault != nil {
		return nil, ctype.Placed(fault, h.Span(i))
	}
	l := &layout.Layout{Name: h.Names[i], Basis: layout.Predicted, Span: h.Span(i)}
	var members hostMembers
	if s.Type.Tag.Keyword == "union" {
		members.add(layout.Argument(0, "", 0, size.Bytes), size.Align, s.Type.Content(), members.Members(s.Type))
	} else {
		members.addFields(s.Type.Tag.Data, 0)
	}
	if members.visited > parse.MaxParameters {
		return nil, diag.Errorf(diag.TooLarge, "the struct has more than the limit of %d members", parse.MaxParameters).At(l.Span)
	}
	l.Segment = layout.Segment{Size: size.Bytes, Align: size.Align, ExplicitEnd: members.last.End(), HiddenBase: size.Bytes}
	if end := members.end(); end < size.Bytes {
		members.addPadding(end, size.Bytes-end, layout.PadsSegment,
			fmt.Sprintf("The members end at %d, and the struct's size is rounded up to its alignment of %d.", end, size.Align))
	}
	l.Fill(members.fields)
	for j := range l.Fields {
		// No kernel is here to fetch them.
		l.Fields[j].Fetch = layout.Fetch{}
		h.labels.respellAll(&l.Fields[j].Content, l.Fields[j].Members)
	}
	Qualify(l, h.assumed(i))
	return l, nil
}

func (h *Host) assumed(i int) *diag.Diagnostic {
	return h.assumedWarning("the struct", h.file.Structs[i].Assumed())
}

// Qualify adds a warning about the arguments to a layout, as a note and as a doubt. A nil warning adds nothing.
func Qualify(l *layout.Layout, warning *diag.Diagnostic) {
	if warning != nil {
		l.Notes = append(l.Notes, warning)
		l.AddDoubt(layout.Doubt{Topic: layout.TopicArguments, Certainty: layout.Estimated, Line: warning.Line}.Because(warning.Prose().Sentence()))
	}
}

// hostMembers turns a struct's members into fields.
type hostMembers struct {
	ctype.Opener
	fields []layout.Field
	// last is the latest that is not padding, and count how many there are of those.
	last  layout.Field
	count int
	// visited counts bases and anonymous structs too, which can repeat without adding a field.
	visited int
}

func (m *hostMembers) end() int {
	if len(m.fields) == 0 {
		return 0
	}
	return m.fields[len(m.fields)-1].End()
}

func (m *hostMembers) addFields(fields []*ctype.Field, base int) {
	for i := 0; i < len(fields) && m.visited <= parse.MaxParameters; i++ {
		m.visited++
		f := fields[i]
		offset, bytes := f.Extent()
		switch {
		case f.BitField:
			run := bitFieldRun(fields[i:])
			i, m.visited = i+len(run)-1, m.visited+len(run)-1
			m.addBitFields(run, base)
		case f.Name == "" && f.Type.Tag.Keyword != "union":
			// The members of a base or of an anonymous struct are the struct's own.
			m.addFields(f.Type.Tag.Data, base+offset)
		case isFiller(f):
			m.addPadding(base+offset, bytes, layout.PadsArgument, fmt.Sprintf("The struct declares these bytes as %.80s.", f.Name))
		default:
			field := layout.Argument(m.count, f.Name, base+offset, bytes)
			field.Span = f.Span
			m.add(field, f.Align, f.Type.Content(), m.Members(f.Type))
		}
	}
}

// bitFieldRun gives the bit-fields that stand together at the start.
func bitFieldRun(fields []*ctype.Field) []*ctype.Field {
	n := 1
	for n < len(fields) && fields[n].BitField {
		n++
	}
	return fields[:n]
}

// addBitFields makes one field of a run, since its members share bytes.
func (m *hostMembers) addBitFields(run []*ctype.Field, base int) {
	start, _ := run[0].Extent()
	offset, bytes := run[len(run)-1].Extent()
	field := layout.Argument(m.count, "", base+start, offset+bytes-start)
	field.Span = run[0].Span
	if len(run) == 1 {
		field.Name, field.Label = run[0].Name, run[0].Name
	}
	m.add(field, 0, layout.Content{Type: "bit-fields", Class: layout.Aggregate}, ctype.BitFields(run, start, field.Size))
}

// isFiller recognises explicit padding: an array of bytes with a name such as pad, _pad4 or reserved_24.
func isFiller(f *ctype.Field) bool {
	if f.Type.Kind != ctype.Array || f.Type.Elem.Bytes != 1 {
		return false
	}
	name := strings.Trim(strings.ToLower(f.Name), "_0123456789")
	return slices.Contains([]string{"pad", "padding", "reserved", "unused"}, name)
}

func (m *hostMembers) addPadding(offset, bytes int, rule layout.PlacementRule, text string) {
	m.fields = append(m.fields, layout.Field{
		ID: string(layout.Padding) + strconv.Itoa(offset), Kind: layout.Padding, Label: string(layout.Padding),
		Offset: offset, Size: bytes, Placement: layout.Placement{Rule: rule, AfterEnd: offset, Prose: diag.Prose{Text: text}},
	})
}

func (m *hostMembers) add(field layout.Field, align int, content layout.Content, members []layout.Member) {
	field.Align, field.Content, field.Members = align, content, members
	field.Placement = layout.Placement{Rule: layout.PlacedNext, After: m.last.ID, AfterEnd: m.last.End(), Padding: field.Offset - m.last.End()}
	switch {
	case m.count == 0 && field.Offset == 0:
		field.Placement.Rule, field.Placement.Text = layout.PlacedFirst, "It is the first member, so it starts the struct."
	case field.Offset == m.end() || align == 0:
		field.Placement.Text = fmt.Sprintf("What comes before it ends at %d.", m.end())
	default:
		field.Placement.Rule = layout.PlacedAligned
		field.Placement.Text = fmt.Sprintf("What comes before it ends at %d; on x86-64 it aligns to %d; %s of padding.",
			m.end(), align, diag.Count(field.Offset-m.end(), "byte"))
	}
	m.fields, m.last, m.count = append(m.fields, field), field, m.count+1
}
