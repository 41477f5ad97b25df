package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/engine/read/outline"
)

// WiderContext is the advice where a diff leaves lines out.
const WiderContext = "git diff -U9999 keeps every line."

// Review reads the text of a file's two sides for what its layouts cannot tell: a kernel that cannot be laid out,
// one that a diff shows in part, and a declaration that kernels elsewhere may rest on.
type Review struct {
	Files [2]*outline.File
	// declaring finds the other files of a diff by a name, since a declaration may have moved among them.
	declaring map[string][]*Review

	// verdicts has the gravest verdict of each kernel that is judged, and settled the names that those rest on.
	verdicts map[string]Verdict
	settled  map[string]bool
}

// NewReview starts on a file.
func NewReview(before, after *outline.File) *Review {
	return &Review{Files: [2]*outline.File{before, after}, verdicts: map[string]Verdict{}, settled: map[string]bool{}}
}

// Link tells the reviews of one diff's files of each other.
func Link(reviews []*Review) {
	const mostFiles = 8
	declaring := map[string][]*Review{}
	for _, r := range reviews {
		r.declaring = declaring
		for _, name := range r.names(outline.Kernel, outline.Definition, outline.Switch) {
			if len(declaring[name]) < mostFiles {
				declaring[name] = append(declaring[name], r)
			}
		}
	}
}

func (r *Review) partial() bool { return r.Files[0].Partial || r.Files[1].Partial }

// IsOpen reports whether the layouts leave it open that an argument has moved.
func (k *Kernel) IsOpen() bool {
	return k.Verdict != HostChanged && slices.ContainsFunc(k.Gaps, func(gap Gap) bool {
		return hidesArguments(gap) || gap.Topic == GapTypes
	})
}

// Judge completes a kernel's verdict from its text. names are those of its declarations on the two sides.
func (r *Review) Judge(k *Kernel, names [2]string) {
	isStruct := k.Old != nil && k.Old.HostStruct
	var own [2][]*outline.Declaration
	var reach [2]outline.Reach
	for side, f := range r.Files {
		own[side] = f.Named(names[side], outline.Kernel)
		if isStruct {
			own[side] = f.Named(names[side], outline.Definition)
		}
		reach[side] = f.Reach(own[side])
		for _, name := range reach[side].Names {
			r.settled[name] = true
		}
	}
	declared := len(own[0]) > 0 && len(own[1]) > 0
	if k.Presence != "" && declared && (r.partial() || leavesPrototype(own[0], own[1])) {
		*k = *Unread(k.Name, "Its definition no longer has the signature of its prototype.")
	}
	if k.IsUnread() && r.partial() {
		k.Gaps[0].Cause = "The diff leaves out some of the signature, or of its types. " + WiderContext
	}
	switch {
	case k.Presence != "":
	case !k.IsOpen():
		k.adopt(r.compareBranches(own, reach))
	case r.Files[0].Language == outline.Assembly:
		if slices.ContainsFunc(k.Gaps, hidesArguments) {
			k.adopt(r.compareSettings(outline.Setting))
		}
	case declared && isStruct:
		k.adopt(r.compareDefinitions(reach))
	case declared:
		k.adopt(r.compareKernel(own))
		if k.IsUnread() && !k.Verdict.Differs() {
			k.Headline, k.Summary = "No argument moved", "it cannot be laid out, but its signature is as it was"
		}
	case k.Old == nil:
		k.Doubt("it cannot be laid out, and its signature is not found in both texts")
	}
}

// Note records that a kernel has its verdict.
func (r *Review) Note(names [2]string, verdict Verdict) {
	for _, name := range names {
		r.verdicts[name] = worse(cmp.Or(r.verdicts[name], Same), verdict)
	}
}

// compareBranches looks for a change among the alternatives that a kernel rests on,
// since its layouts show only the branch of the GPU and the macros at hand.
func (r *Review) compareBranches(own [2][]*outline.Declaration, reach [2]outline.Reach) finding {
	if slices.ContainsFunc(slices.Concat(own[0], own[1]), (*outline.Declaration).ChoosesParameters) {
		if compareSignatures(own[0], own[1]).verdict.AtLeast(Undecided) {
			return undecided("its signature differs and depends on an #if")
		}
	}
	for side, f := range r.Files {
		for _, name := range reach[side].Names {
			hasBranches := slices.ContainsFunc(f.Named(name, outline.Definition, outline.Switch), (*outline.Declaration).HasBranches)
			if hasBranches && r.isRedefined(name) {
				return undecided("it rests on %s, whose declaration differs and depends on an #if", name)
			}
		}
	}
	return finding{}
}

// compareKernel compares a kernel's signature and all that this rests on.
func (r *Review) compareKernel(own [2][]*outline.Declaration) finding {
	found := compareSignatures(own[0], own[1])
	found = found.or(r.compareDefinitions([2]outline.Reach{r.Files[0].Reach(own[0]), r.Files[1].Reach(own[1])}))
	declared := len(own[0]) > 0 && len(own[1]) > 0
	if declared && r.Files[0].Language == outline.IR && own[0][0].Attributes != own[1][0].Attributes {
		found = found.or(finding{verdict: HiddenChanged, summary: "its attributes differ"})
	}
	if slices.ContainsFunc(own[1], dependsOnTemplate) {
		found = found.or(r.compareInstances(own[1][0].Name))
	}
	// In a part of a file these are judged for all its kernels at once.
	if !r.partial() && slices.ContainsFunc(own[1], hasOwnTypes) {
		found = found.or(r.compareSettings(outline.Setting)).or(r.compareImports())
	}
	return found
}

// hasOwnTypes passes over a template's parameter that stands for a number.
func hasOwnTypes(d *outline.Declaration) bool {
	return slices.ContainsFunc(d.Parameters, func(p outline.Parameter) bool {
		isNumber := slices.Contains(d.Numbers, p.Type) && slices.Contains(strings.Fields(d.Text), p.Type)
		return !p.Basic && !isNumber
	})
}

func (r *Review) compareDefinitions(reach [2]outline.Reach) finding {
	isHidden := func(d *outline.Declaration) bool { return !reach[0].Sees(d) && !reach[1].Sees(d) }
	seen := func(side int, name string) []string {
		return spellingsOf(slices.DeleteFunc(r.find(side, name, outline.Definition, outline.Switch), isHidden))
	}
	for _, name := range slices.Concat(reach[0].Names, reach[1].Names) {
		if !slices.Equal(seen(0, name), seen(1, name)) {
			return undecided("it rests on %s, whose declaration differs", name)
		}
	}
	return finding{}
}

func (r *Review) compareSettings(role outline.Role) finding {
	for _, name := range r.names(role) {
		if before, after := r.spellings(name, role); !slices.Equal(before, after) {
			return undecided("%s differs%s", name, firstDifference(before, after))
		}
	}
	return finding{}
}

// compareImports counts a header that only comes or only goes too: it can set a macro that a conditional tests, or the packing.
func (r *Review) compareImports() finding {
	if gone, come := goneAndCome(r.spellings(outline.Imports, outline.Import)); len(gone)+len(come) > 0 {
		return undecided("%s differs%s", outline.Imports, firstDifference(gone, come))
	}
	return finding{}
}

func (r *Review) names(roles ...outline.Role) []string {
	before, after := r.Files[0].Names(roles...), r.Files[1].Names(roles...)
	return append(after, lacking(before, after, strings.Clone)...)
}

// spellings gives the texts that declare a name on each side: in this file, or else in another of the diff.
func (r *Review) spellings(name string, roles ...outline.Role) (before, after []string) {
	return spellingsOf(r.find(0, name, roles...)), spellingsOf(r.find(1, name, roles...))
}

func spellingsOf(declarations []*outline.Declaration) (texts []string) {
	for _, d := range declarations {
		text := strings.TrimSpace(d.Condition + " " + d.Text)
		if d.Cut && text != "" {
			// The same members in another hunk have moved past those that the diff leaves out.
			text += " (hunk " + strconv.Itoa(d.Hunk) + ")"
		}
		texts = append(texts, text)
	}
	return texts
}

func (r *Review) find(side int, name string, roles ...outline.Role) []*outline.Declaration {
	found := r.Files[side].Named(name, roles...)
	for _, other := range r.declaring[name] {
		if len(found) == 0 && (roles[0] == outline.Kernel || roles[0] == outline.Definition) {
			found = other.Files[side].Named(name, roles...)
		}
	}
	return found
}

// firstDifference quotes where two lists of texts part.
func firstDifference(before, after []string) string {
	const lead, length = 2, 8
	a, b := strings.Fields(strings.Join(before, " ")), strings.Fields(strings.Join(after, " "))
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	quote := func(words []string) string {
		if len(words) == 0 {
			return "nothing"
		}
		text := strings.Join(words[max(0, at-lead):min(len(words), at-lead+length)], " ")
		return "“" + strings.NewReplacer(" ;", ";", " ,", ",", "# ", "#", " :: ", "::", " . ", ".", " / ", "/", " ( ", "(", " )", ")", " [ ", "[", " ]", "]").Replace(text) + "”"
	}
	return ": " + quote(a) + " → " + quote(b)
}

// adopt takes a finding's verdict where that is the graver.
func (k *Kernel) adopt(found finding) {
	if !found.verdict.Differs() || k.Verdict.AtLeast(found.verdict) {
		return
	}
	headline, advice := wording(found.verdict, nil, false)
	if found.verdict == HiddenChanged {
		headline, advice = "Hidden part or registers may have changed", ""
	}
	if found.verdict == KernelAdded {
		headline = "Kernel added"
	}
	k.Outcome = outcome(found.verdict, headline, found.summary, advice, k.Gaps)
	if len(k.Changes) == 0 {
		k.Changes = append(k.Changes, found.changes...)
	}
}

// Doubt says that an argument may have moved, unless the verdict is graver.
func (k *Kernel) Doubt(why string) { k.adopt(undecided("%s", why)) }

// unlaid gives the verdict on something that has only its text.
func unlaid(name string, found finding, topic layout.Topic, cause string) *Kernel {
	k := Unread(name, cause)
	k.Gaps[0].Topic, k.Gaps[0].What = topic, "offsets and registers"
	k.adopt(found)
	return k
}
