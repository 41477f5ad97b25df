package diff

import (
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/diag"
)

// Verdict is what a comparison asks of the people who launch the kernel.
type Verdict string

// The verdicts, mildest first.
const (
	Same Verdict = "same"
	// NoKnownChange is Same where something could not be compared.
	NoKnownChange    Verdict = "no_known_change"
	KernelAdded      Verdict = "added"
	RegistersChanged Verdict = "registers"
	// ReadsOther says that the layout is the same, and that the code reads less of it, or other hidden fields.
	ReadsOther Verdict = "reads_other"
	// HiddenChanged concerns only a launcher that builds the whole segment itself.
	HiddenChanged Verdict = "hidden"
	// Undecided says that something has changed which could move an argument, and that the input does not tell whether it did.
	Undecided Verdict = "undecided"
	// ReadsMore says that the layout is the same, and that the code reads bytes which the host could leave unset before.
	ReadsMore   Verdict = "reads"
	HostChanged Verdict = "host"
)

var severity = [...]Verdict{Same, NoKnownChange, KernelAdded, RegistersChanged, ReadsOther, HiddenChanged, Undecided, ReadsMore, HostChanged}

// MarshalText gives ReadsMore and ReadsOther one name in JSON, where Outcome.ReadsMore tells them apart.
func (v Verdict) MarshalText() ([]byte, error) {
	if v == ReadsOther {
		v = ReadsMore
	}
	return []byte(v), nil
}

// Rank grows with the verdict's gravity.
func (v Verdict) Rank() int { return slices.Index(severity[:], v) }

// AtLeast reports whether v is as grave as other.
func (v Verdict) AtLeast(other Verdict) bool { return v.Rank() >= other.Rank() }

// Differs reports a difference that bears on layout or registers.
func (v Verdict) Differs() bool { return v.AtLeast(KernelAdded) }

func worse(a, b Verdict) Verdict {
	if a.AtLeast(b) {
		return a
	}
	return b
}

// Outcome is a verdict in words.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	// ReadsMore is set with that verdict.
	ReadsMore bool `json:"reads_more,omitempty"`
	// Headline and Summary read as "Host code must change: 5 arguments moved".
	Headline string `json:"headline"`
	Summary  string `json:"summary"`
	Advice   string `json:"advice,omitempty"`
	Gaps     []Gap  `json:"not_compared"`
}

const (
	sameHeadline = "Same"
	hostHeadline = "Host code must change"
)

func outcome(verdict Verdict, headline, summary, advice string, gaps []Gap) Outcome {
	if len(gaps) > 0 {
		verdict = worse(verdict, NoKnownChange)
	}
	return Outcome{
		Verdict: verdict, ReadsMore: verdict == ReadsMore,
		Headline: headline, Summary: summary, Advice: advice, Gaps: append([]Gap{}, gaps...),
	}
}

// Sentence joins headline and summary.
func (o Outcome) Sentence() string { return o.Headline + ": " + o.Summary }

// NotCompared names the gaps in one sentence, or is empty.
func (o Outcome) NotCompared() string {
	if len(o.Gaps) == 0 {
		return ""
	}
	whats := make([]string, len(o.Gaps))
	for i, gap := range o.Gaps {
		whats[i] = gap.What
	}
	return "Not compared: " + strings.Join(whats, "; ") + "."
}

// wording gives the headline and advice of a verdict.
func wording(impact Verdict, gaps []Gap, built bool) (headline, advice string) {
	switch {
	case built && impact.Differs():
		return "The compiler differs from the prediction", "Go by the compiled kernel: kernmap explain reads a code object."
	case built && len(gaps) > 0:
		return "The prediction holds as far as compared", ""
	case built:
		return "The prediction holds", ""
	case impact == HostChanged:
		return hostHeadline, "Host code that packs the arguments must be updated."
	case impact == Undecided:
		return "Host code may have to change", ""
	case impact == ReadsMore:
		return "The code reads more", "The host must now fill bytes that it could leave unset before. " +
			"Check that every launcher sets them, and that its buffer is long enough."
	case impact == KernelAdded:
		return "Kernels added", "No existing host code is affected."
	case impact.Differs() && slices.ContainsFunc(gaps, hidesArguments):
		return "Changed", "Whether host code must change is not known."
	case impact == HiddenChanged:
		return "Hidden part changed", "HIP and OpenCL host code can stay, as their runtimes fill this part. " +
			"A launcher that builds the segment itself must be updated."
	case impact == ReadsOther:
		return "The code reads other bytes", "No argument moved, and HIP and OpenCL host code can stay. " +
			"What is no longer read has no effect any more."
	case impact == RegistersChanged:
		return "Only registers changed", "Host code can stay. Assembly that counts on the registers at entry must be updated."
	case slices.ContainsFunc(gaps, skipsSomething):
		return "Unchanged as far as read", ""
	case len(gaps) > 0:
		return "Same as far as compared", ""
	}
	return sameHeadline, ""
}

func (c *comparer) judge() Outcome {
	gaps := c.allGaps("nameless argument", "aligned by the smallest edit")
	headline, advice := wording(c.impact(), gaps, c.new.Dialect == Built)
	summary := c.summary()
	readsHidden := slices.ContainsFunc(c.changes, func(change *Change) bool { return change.Is(NowRead) })
	switch {
	case c.impact() == ReadsOther && readsHidden:
		advice = "HIP and OpenCL host code can stay, as their runtimes fill the hidden fields. " +
			"A launcher that builds the segment itself must fill those that are now read."
	case c.impact() == ReadsOther:
		headline = "The code reads less"
	case summary == "" && len(gaps) > 0:
		summary = "no known change"
	case summary == "":
		summary = "layout and registers agree"
	case headline == sameHeadline:
		headline = "Same layout and registers"
	}
	return outcome(c.impact(), headline, summary, advice, gaps)
}

// maxPhrases keeps the summary to a line; the table has the rest.
const maxPhrases = 3

// summary leaves out what follows from changed arguments.
func (c *comparer) summary() string {
	argumentsChanged := c.impact() == HostChanged
	return summarise(slices.DeleteFunc(slices.Clone(c.changes), func(change *Change) bool {
		follows := change.Is(Shifted) || change.Subject == Symbol && c.old.Title == c.new.Title
		return argumentsChanged && follows
	}))
}

// summarise words changes by subject and first kind, gravest first.
func summarise(changes []*Change) string {
	var groups [][]*Change
	for _, change := range changes {
		i := slices.IndexFunc(groups, func(group []*Change) bool {
			first := group[0]
			return first.Subject == change.Subject && first.Kinds[0] == change.Kinds[0] && isWhole(first) == isWhole(change)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], change)
	}
	slices.SortStableFunc(groups, func(a, b []*Change) int { return b[0].Impact.Rank() - a[0].Impact.Rank() })
	var phrases []string
	rest := 0
	for _, group := range groups {
		if len(phrases) < maxPhrases {
			phrases = append(phrases, phrase(group))
		} else {
			rest += len(group)
		}
	}
	if rest > 0 {
		phrases = append(phrases, diag.Count(rest, "more change"))
	}
	return strings.Join(phrases, "; ")
}

// isWhole tells the changes that stand for many fields or registers from those of one.
func isWhole(change *Change) bool {
	return change.Subject != Argument && (change.Label == hiddenBlock || change.Label == userSGPRs)
}

func phrase(group []*Change) string {
	first := group[0]
	subject := first.Label
	switch {
	case first.Subject == Register && first.Label == userSGPRs:
		return fmt.Sprintf("%s %d → %d", userSGPRs, first.Old.Size/4, first.New.Size/4)
	case len(group) == 1:
	case first.Subject == Argument:
		subject = diag.Count(len(group), "argument")
	case first.Subject == Hidden:
		subject = diag.Count(len(group), "hidden argument")
	case first.Subject == Bytes:
		subject = diag.Count(len(group), "range") + " of bytes"
	default:
		subject = diag.Count(len(group), "input")
	}
	switch first.Kinds[0] {
	case PreloadWon:
		return subject + " now preloaded"
	case PreloadLost:
		return subject + " no longer preloaded"
	case Relocated:
		return subject + " in other registers"
	}
	return subject + " " + first.Kinds[0].words()
}
