package engine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/stated"
	"kernmap/engine/read/triton"
)

// tritonKernel is a signature that agrees with a kernel.
type tritonKernel struct {
	*triton.Signature
	// places has, for each of the kernel's arguments, its index in All. They differ once IR is reordered.
	places []int
}

// readTritonComments takes the signatures that a text carries, or else the little that a dump of Triton's tells by itself.
func (d *Document) readTritonComments(clean string) {
	if !d.Has(CarriesTriton) {
		return
	}
	signatures := triton.FromComments(clean)
	for i, entry := range d.Entries {
		s := signatures[entry.Name]
		if s == nil || entry.Callable {
			continue
		}
		if err := d.adoptTriton(i, s, d.explicitFields(i)); err != nil {
			d.Notes = append(d.Notes, diag.Warnf(diag.TritonMismatch, "the `; triton:` signature does not agree with `%s`, and is not used: %v", entry.Name, err).
				Try("Remove its lines, or open the kernel's files again."))
		}
	}
	i, isSole := d.soleKernel()
	if signatures != nil || !isSole || !triton.Wrote(clean) {
		return
	}
	fields := d.explicitFields(i)
	if s := triton.Lone(clean, d.Entries[i].Name, len(fields)); s != nil {
		_ = d.adoptTriton(i, s, fields) // nothing claimed that it would fit
	}
}

// soleKernel finds the kernel of a file that has one, as each of Triton's has.
func (d *Document) soleKernel() (i int, isSole bool) {
	isKernel := func(e Entry) bool { return !e.Callable }
	i = slices.IndexFunc(d.Entries, isKernel)
	return i, i >= 0 && !slices.ContainsFunc(d.Entries[i+1:], isKernel)
}

// explicitFields is empty for a kernel that cannot be laid out, which says why when it is asked for.
func (d *Document) explicitFields(i int) []*layout.Field {
	if d.compiled != nil { // this spares reading the code
		facts, err := d.compiled.facts(d.compiled.indices[i])
		if err != nil {
			return nil
		}
		return facts.Layout(d.Options.CPU).OfKind(layout.Explicit)
	}
	k, err := d.reader.kernel(i)
	if err != nil {
		return nil
	}
	return k.OfKind(layout.Explicit)
}

// adoptTriton gives Entries[i] a signature, unless that disagrees with its explicit fields.
func (d *Document) adoptTriton(i int, s *triton.Signature, fields []*layout.Field) error {
	t, inTritonsOrder := &tritonKernel{Signature: s}, make([]*layout.Field, len(fields))
	for n, field := range fields {
		place := n
		if d.predicted != nil {
			place = numberOf(field.Name, d.predicted.functions[i].Params[field.Index].Number)
		}
		if place < 0 || place >= len(fields) || inTritonsOrder[place] != nil {
			return errors.New("the parameters are not numbered as Triton numbers them")
		}
		t.places, inTritonsOrder[place] = append(t.places, place), field
	}
	if err := s.Check(inTritonsOrder); err != nil {
		return err
	}
	if d.triton == nil {
		d.triton = map[int]*tritonKernel{}
	}
	d.triton[i] = t
	t.tellReader(d, i, fields)
	return nil
}

// numberOf gives the number that a parameter has, or had until reorder named it. It is -1 for any other name.
func numberOf(name string, number int) int {
	if name == "" {
		return number
	}
	digits, isRenamed := strings.CutPrefix(strings.TrimRight(name, "_"), "arg")
	if n, err := strconv.Atoi(digits); isRenamed && err == nil {
		return n
	}
	return -1
}

// tellReader hands over the names before anything is laid out, so that the reasons have them too.
func (t *tritonKernel) tellReader(d *Document, i int, fields []*layout.Field) {
	all := t.All()
	names := make([]string, len(fields))
	for n := range names {
		names[n] = all[t.places[n]].Name
	}
	if d.compiled != nil {
		if d.compiled.aliases == nil {
			d.compiled.aliases = map[int][]string{}
		}
		d.compiled.aliases[i] = names
		return
	}
	f := d.predicted.functions[i]
	for n, field := range fields {
		f.Params[field.Index].Alias = names[n]
	}
	if t.GPU != "" && d.statedGPU(i) == "" {
		attributes := map[string]string{"target-cpu": t.GPU}
		maps.Copy(attributes, f.Attrs)
		f.Attrs = attributes
	}
}

// statedGPU gives the GPU that the input itself names for Entries[i], or "".
func (d *Document) statedGPU(i int) string {
	if p := d.predicted; p != nil {
		return cmp.Or(p.functions[i].Attrs["target-cpu"], p.modules[i].CPU)
	}
	return stated.Processor(d.Entries[i].CPU)
}

// aliased lays a kernel out under other names for its first arguments. The fields keep the file's own as their Name.
func aliased(facts *stated.Kernel, cpu string, names []string) *layout.Layout {
	if len(names) == 0 {
		return facts.Layout(cpu)
	}
	named, metadata := *facts, *facts.Metadata
	named.Metadata, metadata.Arguments = &metadata, slices.Clone(metadata.Arguments)
	for n, name := range names {
		metadata.Arguments[n].Name = cmp.Or(name, metadata.Arguments[n].Name)
	}
	l := named.Layout(cpu)
	for _, field := range l.OfKind(layout.Explicit) {
		field.Name = facts.Metadata.Arguments[field.Index].Name
	}
	return l
}

// comments is empty for a kernel that is not Triton's.
func (t *tritonKernel) comments() string {
	if t == nil {
		return ""
	}
	return t.Comments()
}

// describe completes a layout with the names and types, and says what Triton added and took away.
func (t *tritonKernel) describe(l *layout.Layout) {
	all, fields := t.All(), l.OfKind(layout.Explicit)
	if len(fields) != len(all) { // a comparison can change the release, and with it which parameters are hidden
		return
	}
	var scratch []*layout.Field
	for n, field := range fields {
		place := t.places[n]
		a := all[place]
		if a.Name != "" {
			field.Rename(a.Name)
		}
		class, _ := a.Content()
		field.Type, field.Class, field.Generated = cmp.Or(a.Type, field.Type), cmp.Or(field.Class, class), t.IsGenerated(place)
		if extra := place - len(t.Arguments); extra >= 0 {
			field.Placement.Prose = diag.Prosef("Triton appends it, for %s. ", scratchUses[extra]).Then(field.Placement.Prose)
			scratch = append(scratch, field)
		}
	}
	if len(scratch) > 0 {
		l.Notes = append(l.Notes, scratchNote(l, scratch))
	}
	if len(t.Constexpr) > 0 {
		l.Notes = append(l.Notes, diag.Notef(diag.TritonSpecialised, "compiled in as `constexpr`, and so not passed: %s", strings.Join(t.Constexpr, ", ")))
	}
	if len(t.Specialised) > 0 {
		l.Notes = append(l.Notes, diag.Notef(diag.TritonSpecialised, "specialised away in this variant, as 1, `None` or another constant: %s", strings.Join(t.Specialised, ", ")))
	}
}

// scratchUses matches triton.ScratchNames.
var scratchUses = [len(triton.ScratchNames)]string{"the global memory that its own code may need", "the buffer of its profiler, Proton"}

// scratchNote counts the padding before the pointers too, since it is there for them.
func scratchNote(l *layout.Layout, scratch []*layout.Field) *diag.Diagnostic {
	start, end := 0, scratch[len(scratch)-1].End()
	var names []string
	for _, field := range l.OfKind(layout.Explicit) {
		if slices.Contains(scratch, field) {
			names = append(names, field.Name)
		} else if field.Offset < scratch[0].Offset {
			start = field.End()
		}
	}
	cost := diag.Count(end-start, "byte")
	firstDword, endDword := layout.AlignUp(start, 4)/4, min(end, l.Preload.End())/4
	switch {
	case !l.HasRegisters || slices.Contains(l.Undetermined, layout.TopicRegisters):
	case endDword > firstDword:
		cost += " and " + strconv.Itoa(endDword-firstDword) + " of the " + diag.Count(l.Preload.Length, "preloaded SGPR")
	default:
		cost += " and no SGPR"
	}
	if scratch[0].Offset > start {
		cost += ", with padding"
	}
	return diag.Notef(diag.TritonScratch, "Triton appends %s, at a cost of %s", strings.Join(names, " and "), cost)
}
