package audit

import (
	"cmp"
	"slices"
	"strings"

	"kernmap/engine/diag"
)

// Order is what rows are sorted by. Names run from A to Z, and figures from the largest down.
type Order string

// The orders.
const (
	ByWorth     Order = "worth"
	ByName      Order = "name"
	ByFile      Order = "file"
	ByGPU       Order = "cpu"
	BySize      Order = "size"
	ByPadding   Order = "padding"
	BySGPRs     Order = "sgprs"
	ByPreloaded Order = "preloaded"
	BySaving    Order = "saving"
)

// Orders lists them, the default first.
var Orders = []Order{ByWorth, ByName, ByFile, ByGPU, BySize, ByPadding, BySGPRs, ByPreloaded, BySaving}

// Query chooses and sorts kernels. Its zero takes all, with those most worth a look first.
type Query struct {
	// Search has words that must all be in the kernel's name or its file's, in any case.
	Search string
	// CPU is a target id, as Totals has it.
	CPU string
	// Only keeps the kernels that fall under any of these.
	Only    []Topic
	Order   Order
	Reverse bool
	// Unfolded gives each kernel a row of its own.
	Unfolded bool
}

// Validate names a topic or an order that does not exist.
func (q Query) Validate() error {
	for _, topic := range q.Only {
		if !slices.Contains(Topics, topic) {
			return diag.Errorf(diag.BadOption, "there is no topic %.40q", topic).Try("Give one of %s.", Spell(Topics))
		}
	}
	if q.Order != "" && !slices.Contains(Orders, q.Order) {
		return diag.Errorf(diag.BadOption, "kernels cannot be sorted by %.40q", q.Order).Try("Give one of %s.", Spell(Orders))
	}
	return nil
}

// Spell lists the Topics or the Orders.
func Spell[T ~string](values []T) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return strings.Join(words, ", ")
}

// Row is the kernels that fold into one. The first stands for all.
type Row struct {
	*Kernel
	// Index is the first's among the Library's Kernels.
	Index int
	All   []*Kernel
}

// GPUs lists the row's target ids.
func (r Row) GPUs() (gpus []string) {
	for _, k := range r.All {
		if k.CPU != "" && !slices.Contains(gpus, k.CPU) {
			gpus = append(gpus, k.CPU)
		}
	}
	return gpus
}

// Instances counts the row's different names.
func (r Row) Instances() int {
	names := map[*Name]bool{}
	for _, k := range r.All {
		names[k.Name] = true
	}
	return len(names)
}

// Result is the answer to a Query, and the JSON of audit.
type Result struct {
	// Kernels are in the order of the Rows. They come first, so that they can be written one by one.
	Kernels []*Kernel `json:"kernels"`
	Rows    []Row     `json:"-"`
	Query   Query     `json:"-"`
	Totals  Totals    `json:"totals"`
	// FilteredOut counts the kernels that the Query does not keep.
	FilteredOut int      `json:"filtered_out,omitempty"`
	Skipped     int      `json:"files_without_kernels"`
	Unread      []Unread `json:"unread"`
}

// Ask answers a Query that is valid.
func (l *Library) Ask(q Query) *Result {
	q.Order = cmp.Or(q.Order, ByWorth)
	result := &Result{Query: q, Skipped: l.Skipped, Unread: l.Unread, Kernels: []*Kernel{}}
	// The instances of a template, and the builds of a kernel, share a row where they have one shape in one file.
	type fold struct {
		file, name string
		shape      uint64
	}
	rowOf, keeps := map[fold]int{}, q.filter()
	for i := range l.Kernels {
		k := &l.Kernels[i]
		if !keeps(k) {
			result.FilteredOut++
			continue
		}
		own := fold{k.File, cmp.Or(k.Template, k.Symbol), k.shape}
		if _, known := rowOf[own]; q.Unfolded || !known {
			rowOf[own], result.Rows = len(result.Rows), append(result.Rows, Row{Kernel: k, Index: i})
		}
		row := &result.Rows[rowOf[own]]
		row.All, result.Kernels = append(row.All, k), append(result.Kernels, k)
	}
	result.Totals = TotalsOf(result.Kernels)
	slices.SortFunc(result.Rows, func(a, b Row) int {
		order := q.Order.compare(a.Kernel, b.Kernel)
		if q.Reverse {
			order = -order
		}
		return cmp.Or(order, a.Index-b.Index)
	})
	result.Kernels = result.Kernels[:0]
	for _, row := range result.Rows {
		result.Kernels = append(result.Kernels, row.All...)
	}
	return result
}

func (q Query) filter() func(*Kernel) bool {
	const maxWords = 16
	words := strings.Fields(strings.ToLower(q.Search))
	words = words[:min(len(words), maxWords)]
	type subject struct {
		name *Name
		file string
	}
	searched := map[subject]bool{}
	return func(k *Kernel) bool {
		switch {
		case q.CPU != "" && k.CPU != q.CPU, len(q.Only) > 0 && !slices.ContainsFunc(q.Only, k.Has):
			return false
		case len(words) == 0:
			return true
		}
		found, known := searched[subject{k.Name, k.File}]
		if !known {
			text := strings.ToLower(k.Function + " " + k.Symbol + " " + k.File)
			found = !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
			searched[subject{k.Name, k.File}] = found
		}
		return found
	}
}

func (o Order) compare(a, b *Kernel) int {
	switch o {
	case ByName:
		return strings.Compare(a.Function, b.Function)
	case ByFile:
		return strings.Compare(a.File, b.File)
	case ByGPU:
		return cmp.Or(len(a.processor())-len(b.processor()), strings.Compare(a.CPU, b.CPU))
	case BySize:
		return b.Size - a.Size
	case ByPadding:
		return b.PaddingBytes - a.PaddingBytes
	case BySGPRs:
		return *cmp.Or(b.UserSGPRs, new(-1)) - *cmp.Or(a.UserSGPRs, new(-1))
	case ByPreloaded:
		return b.Preloaded - a.Preloaded
	case BySaving:
		return b.Saving - a.Saving
	}
	return cmp.Or(b.gravity()-a.gravity(), b.Wasted()-a.Wasted())
}

func (k *Kernel) processor() string {
	name, _, _ := strings.Cut(k.CPU, ":")
	return name
}

// gravity puts what may be a bug before what is only waste.
func (p *Profile) gravity() int {
	switch {
	case p.Has(BadRead):
		return 2
	case p.Has(Warned):
		return 1
	}
	return 0
}
