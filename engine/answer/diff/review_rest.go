package diff

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/outline"
)

// Kernels gives the verdicts on the changed kernels that Judge has not seen whole.
func (r *Review) Kernels() (kernels []*Kernel) {
	for _, name := range r.names(outline.Kernel) {
		own := [2][]*outline.Declaration{r.find(0, name, outline.Kernel), r.find(1, name, outline.Kernel)}
		all := slices.Concat(own[0], own[1])
		cut := slices.ContainsFunc(all, func(d *outline.Declaration) bool { return d.Cut })
		guarded := slices.ContainsFunc(all, func(d *outline.Declaration) bool {
			return d.Condition+d.Attributes != all[0].Condition+all[0].Attributes
		})
		verdict, judged := r.verdictOf(name)
		seenWhole := !cut && !guarded
		if judged && (seenWhole || verdict.AtLeast(Undecided)) {
			continue
		}
		found := r.compareKernel(own)
		isNew, isGone := len(own[0]) == 0, len(own[1]) == 0
		if !cut && (isNew || isGone) {
			k := Alone(name, isNew)
			if all[0].Unsure && isGone {
				k = unlaid(name, undecided("only the old side has it"), GapKernel, mayBeNoKernel)
			}
			kernels, r.verdicts[name] = append(kernels, k), KernelAdded
			continue
		}
		if !found.verdict.Differs() {
			continue
		}
		topic, cause := r.whyUnlaid(all[0])
		k := unlaid(name, found, topic, cause)
		kernels, r.verdicts[name] = append(kernels, k), k.Verdict
	}
	return kernels
}

const mayBeNoKernel = "It has no __global__ or __kernel that the text defines, so it may be no kernel."

func (r *Review) whyUnlaid(d *outline.Declaration) (topic layout.Topic, cause string) {
	switch {
	case d.Unsure && d.Cut:
		return GapLines, "The diff leaves the start of the signature out, so the function may be no kernel. " + WiderContext
	case d.Unsure:
		return GapKernel, mayBeNoKernel
	case r.partial():
		return GapLines, "The diff leaves some of the signature out. " + WiderContext
	}
	return GapKernel, "The kernel is in a branch or a macro that is not read."
}

// verdictOf also knows a kernel that has moved to another file.
func (r *Review) verdictOf(name string) (Verdict, bool) {
	verdict, judged := r.verdicts[name]
	moved := len(r.Files[0].Named(name, outline.Kernel)) == 0 || len(r.Files[1].Named(name, outline.Kernel)) == 0
	for _, other := range r.declaring[name] {
		if !judged && moved {
			verdict, judged = other.verdicts[name]
		}
	}
	return verdict, judged
}

// Declarations gives the verdict on what else has changed in the file, or nil where no argument can rest on that.
func (r *Review) Declarations() *Kernel {
	if len(r.Files[0].Named(outline.WholeFile, outline.Definition)) > 0 {
		return r.onFile(undecided("the diff does not give the lines of this file, which may hold kernels"), "Compare its two versions, or the two commits with --git.")
	}
	found, cause := r.compareShared(), "Kernels that are not in the text may rest on it. Compare what the build makes of them."
	if r.partial() {
		cause = "The diff leaves out the signatures that may rest on it. " + WiderContext
	}
	if outline.IsHeader(r.Files[0].Name) || r.Files[0].Language == outline.Other {
		cause = "Kernels in other files may rest on it. Compare what the build makes of them."
	}
	if atEntry := r.compareSettings(outline.Entry); r.partial() && atEntry.verdict != "" && !r.hasVerdict(RegistersChanged) {
		found = found.or(finding{verdict: HiddenChanged, summary: atEntry.summary})
	}
	if added := r.addedLoad(); added != nil && found.verdict != Undecided {
		found = undecided("an added load may read more of the kernarg segment: %.80s", added.Text)
		cause = "The diff leaves out what the load’s base holds, and what else the kernel reads. " + WiderContext
	}
	if found.verdict == "" || r.Files[0].Language == outline.Assembly && r.hasVerdict(HostChanged) {
		return nil
	}
	return r.onFile(found, cause)
}

func (r *Review) onFile(found finding, cause string) *Kernel {
	k := unlaid(cmp.Or(r.Files[0].Name, "the text"), found, GapLines, cause)
	k.IsFile = true
	return k
}

// addedLoad finds a load of bytes that its hunk did not load before. Another hunk may be in another kernel.
func (r *Review) addedLoad() *outline.Declaration {
	type address struct {
		hunk int
		name string
	}
	read := map[address]int{}
	for _, d := range r.Files[0].Declarations {
		if at := (address{d.Hunk, d.Name}); d.Role == outline.Load {
			read[at] = max(read[at], d.Bytes)
		}
	}
	for _, d := range r.Files[1].Declarations {
		if bytes, known := read[address{d.Hunk, d.Name}]; d.Role == outline.Load && (!known || bytes < d.Bytes) {
			return &d
		}
	}
	return nil
}

func (r *Review) hasVerdict(least Verdict) bool {
	for _, verdict := range r.verdicts {
		if verdict.AtLeast(least) {
			return true
		}
	}
	return false
}

// compareShared looks at the declarations that kernels outside the text can use.
func (r *Review) compareShared() finding {
	before, after := r.Files[0], r.Files[1]
	hasKernels := len(after.Names(outline.Kernel)) > 0 || before.Language == outline.Assembly
	hasUnseenUsers := r.partial() || outline.IsHeader(before.Name)
	shared := hasUnseenUsers || !hasKernels
	// A change that leaves one kernel's layout as it was may still change another's.
	isAnswered := !hasUnseenUsers || r.hasVerdict(Undecided)
	var changed []string
	for _, name := range r.names(outline.Definition, outline.Switch) {
		isOwnValue := !hasUnseenUsers && outline.IsOfValue(name)
		if isOwnValue || isAnswered && r.settled[name] {
			continue
		}
		differs := r.isRedefined(name) || hasUnseenUsers && r.mayHideAnother(name)
		isOpen := differs && !r.isUnlikely(name)
		if isOpen && (shared || r.reachesFurther(name)) {
			changed = append(changed, name)
		}
	}
	if len(changed) > 0 {
		return r.redefined(changed)
	}
	switch {
	case before.Absent || after.Absent:
		return finding{}
	case !shared:
		return r.compareUnseenInstances()
	}
	return r.compareSettings(outline.Setting).or(r.compareImports()).or(r.compareUnseenInstances())
}

func (r *Review) isUnlikely(name string) bool {
	all := slices.Concat(r.find(0, name, outline.Definition, outline.Switch), r.find(1, name, outline.Definition, outline.Switch))
	return !slices.ContainsFunc(all, func(d *outline.Declaration) bool { return !d.Unlikely })
}

func (r *Review) redefined(names []string) finding {
	const mostNamed = 4
	if len(names) == 1 {
		before, after := r.spellings(names[0], outline.Definition, outline.Switch)
		return undecided("the declaration of %s differs%s", names[0], firstDifference(before, after))
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], "others")
	}
	return undecided("the declarations of %s differ", diag.List(names, "and"))
}

// isRedefined passes a name that is only new or only gone: no kernel that builds on both sides uses it, but in an #if.
func (r *Review) isRedefined(name string) bool {
	before, after := r.spellings(name, outline.Definition, outline.Switch)
	isSwitch := len(r.find(0, name, outline.Switch))+len(r.find(1, name, outline.Switch)) > 0
	if isSwitch && !r.Files[0].Absent && !r.Files[1].Absent {
		return !slices.Equal(before, after)
	}
	if len(r.Files[0].Named(name, outline.Definition, outline.Switch)) == 0 || len(after) == 0 {
		return false
	}
	return len(lacking(before, after, strings.Clone)) > 0
}

// mayHideAnother recognises a type or constant that comes or goes. It can hide one of an outer namespace, or specialise a template.
func (r *Review) mayHideAnother(name string) bool {
	if r.Files[0].Language != outline.Source || r.Files[0].Absent || r.Files[1].Absent {
		return false
	}
	before, after := r.spellings(name, outline.Definition)
	return !outline.IsOfValue(name) && !slices.Equal(before, after)
}

// reachesFurther reports whether a whole file's declaration can bear on more than the signatures that name it:
// a macro on a header below it, or a type on an instance of a template.
func (r *Review) reachesFurther(name string) bool {
	defined, namesType := false, false
	for i := range r.Files[1].Declarations {
		switch d := &r.Files[1].Declarations[i]; {
		case d.Name == name && d.Role != outline.Kernel:
			defined, namesType = true, d.IsType()
		case d.Role == outline.Import && defined && strings.Contains(d.Text, "include"):
			return true
		}
	}
	return namesType && slices.ContainsFunc(r.Files[1].Declarations, func(d outline.Declaration) bool { return d.Template && dependsOnTemplate(&d) })
}

// Untouched is the verdict on a diff in which no kernel is seen, and nothing that an argument could rest on has changed.
// unseen says what else the diff lacks.
func Untouched(name, unseen string) *Kernel {
	gap := Gap{Topic: GapLines, What: "hidden arguments, registers, what the code reads, and the types that host code gives to templates",
		Cause: strings.TrimSpace("The bodies of functions can decide them, and the text has no whole kernel. " + unseen)}
	headline, _ := wording(Same, []Gap{gap}, false)
	return &Kernel{
		Name: name, IsFile: true, Changes: []*Change{},
		Outcome: outcome(Same, headline, "no signature, type, constant or macro is seen to change", "", []Gap{gap}),
	}
}
