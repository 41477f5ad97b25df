package engine

import (
	"cmp"

	"kernmap/engine/answer/launch"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/predict/partial"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/runlog"
	"kernmap/engine/read/signature"
	"kernmap/engine/read/source/ctype"
)

// logReader answers for the last launch of each kernel in a log of AMD_LOG_LEVEL.
type logReader struct {
	toolReader
	launches []*runlog.Launch
}

func isLog(u unmarked) bool {
	return (u.asSource == nil || !u.asSource.InCode) && runlog.Recognise(u.text)
}

func (d *Document) readLog(clean string) error {
	r := &logReader{newToolReader(d.Options), runlog.Read(unwrapNames(clean))}
	if r.launches == nil {
		return diag.Errorf(diag.NoKernel, "the log has no launch of a kernel").
			Try("Run with `AMD_LOG_LEVEL=4`, and paste the lines from `Arg0` to `ShaderName`.")
	}
	for _, logged := range r.launches {
		d.Entries = append(d.Entries, Entry{Name: nameOf(logged), Line: logged.Line})
	}
	d.reader = r
	return nil
}

func nameOf(logged *runlog.Launch) string {
	return signature.Symbol(cmp.Or(logged.Kernel, unnamedKernel))
}

func (r *logReader) kernel(i int) (*Kernel, error) {
	logged, at := r.launches[i], diag.Span{Line: r.launches[i].Line}
	facts, err := r.named(signature.Parse(nameOf(logged)), at)
	if err != nil {
		return nil, err
	}
	facts.SegmentSize = logged.SegmentSize
	request := launch.Request{Grid: logged.Grid, Group: logged.Group, Unit: logged.Unit}
	if logged.DynamicLDS != "0" {
		request.DynamicLDS = logged.DynamicLDS
	}
	misfit := firstMisfit(facts, logged)
	if misfit == nil {
		request.Logged = r.addLogged(facts, logged)
	}
	k := r.answer(facts, noDescriptor)
	k.logged = request
	if misfit != nil {
		k.Notes = append(k.Notes, diag.Warnf(diag.LogMismatch, "the argument on line %d does not fit the types in the kernel's name, so no values are shown", misfit.Line).
			At(diag.Span{Line: misfit.Line}).Try("Check that no lines are missing, and which host the program was built for."))
	}
	if logged.Count > 1 {
		k.Notes = append(k.Notes, diag.Notef(diag.LastLaunch, "the log launches this kernel %d times, and the last is shown", logged.Count).
			At(at).Try("To see another launch, paste its lines alone."))
	}
	return k, nil
}

// firstMisfit finds a logged argument that contradicts the signature.
func firstMisfit(facts *partial.Kernel, logged *runlog.Launch) *runlog.Argument {
	if !facts.HasSignature {
		return nil
	}
	for _, a := range logged.Arguments {
		if a.Index >= len(facts.Arguments) {
			return a
		}
		declared := facts.Arguments[a.Index]
		sizesDiffer := a.Size != 0 && a.Size != declared.Size
		isNoPointer := a.IsPointer && declared.Class != layout.Pointer
		if declared.Size != 0 && (sizesDiffer || isNoPointer) {
			return a
		}
	}
	return nil
}

// addLogged completes the arguments with what the log says of them, and gives their bytes.
func (r *logReader) addLogged(facts *partial.Kernel, logged *runlog.Launch) [][]byte {
	var values [][]byte
	for _, a := range logged.Arguments {
		for len(facts.Arguments) <= a.Index {
			facts.Arguments = append(facts.Arguments, partial.Argument{})
		}
		known := &facts.Arguments[a.Index]
		if known.Type == "" && a.Type != "" && !a.IsPointer {
			*known = r.measure(a.Type, ctype.OpenCL) // only OpenCL C records the names of types
		}
		switch {
		case a.IsPointer:
			known.Class, known.Size, known.Align = layout.Pointer, 8, 8
		case a.Size != 0 && a.Size != known.Size:
			*known = partial.Argument{Content: layout.Content{Type: known.Type}, Size: a.Size}
		}
		known.Name, known.Type, known.Span = a.Name, cmp.Or(known.Type, a.Type), diag.Span{Line: a.Line}
		values = append(append(values, make([][]byte, a.Index-len(values))...), a.Bytes)
	}
	return values
}

func (r *logReader) layoutOnly(i int, names *alias.Table) (string, Options, error) {
	logged := *r.launches[i]
	logged.Kernel, logged.Arguments = r.renamed(nameOf(&logged), names), nil
	for _, a := range r.launches[i].Arguments {
		renamed := *a
		renamed.Name, renamed.Type = names.Argument(a.Name), names.Spelling(a.Type)
		logged.Arguments = append(logged.Arguments, &renamed)
	}
	return logged.WithoutValues(), r.standIn(Log), nil
}
