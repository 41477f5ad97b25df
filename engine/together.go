package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/source/preprocess"
)

// MaxTogether is the most files that are opened together.
const MaxTogether = 200

// NamedFile is a file that came without its folder.
type NamedFile struct {
	Name string
	Data []byte
}

// Together is a source file with the headers that came with it, brought down to one text.
type Together struct {
	// Name is that of the file with the kernels.
	Name    string
	Entries []Entry
	Chosen  int
	Notes   []*diag.Diagnostic
	// Variant needs no header to show the chosen entry. After an error it is the file itself, to which the error's place refers.
	Variant
}

// OpenTogether takes the file that no other includes for the source, and the rest for its headers. It reads nothing else.
// It also takes the files of a kernel in Triton's cache.
func OpenTogether(files []NamedFile, options Options) (Together, error) {
	disk, size := fstest.MapFS{}, 0
	isTritons := hasTritonCode(files) && !slices.ContainsFunc(files, func(f NamedFile) bool { return IsSourceFile(f.Name) })
	for _, file := range files {
		name := path.Base(file.Name)
		if disk[name] != nil {
			return Together{}, diag.Errorf(diag.NotSource, "two of the files are named `%.80s`", name).Try("Leave one out, or use the command line, which knows their folders.")
		}
		if IsSourceFile(name) || isTritons {
			disk[name], size = &fstest.MapFile{Data: file.Data}, size+len(file.Data)
		}
	}
	if len(disk) == 0 {
		return Together{}, diag.Errorf(diag.NotSource, "only a source file and its headers are opened together, or a `.hsaco`, `.amdgcn` or `.llir` and Triton's other files").Try("Open any other kind of file by itself.")
	}
	if len(disk) > MaxTogether || size > MaxText {
		return Together{}, diag.Errorf(diag.TooLarge, "at most %d files and %d MiB are opened together", MaxTogether, MaxText>>20)
	}
	if isTritons {
		return openTritonTogether(disk, options)
	}
	project := &Project{Files: disk, Include: []string{"."}, dropped: true}
	roots := notIncluded(disk)
	t := Together{Name: roots[0], Variant: Variant{Options: options}}
	t.Text, _ = paste.Decode(disk[t.Name].Data) // Open reports a failure
	wanted := options.Kernel
	options.Kernel = ""
	d, err := project.Open(t.Name, options)
	if err != nil {
		return t, err
	}
	t.Entries, t.Notes = d.Entries, d.Notes
	if unused := slices.DeleteFunc(roots[1:], func(name string) bool { return slices.Contains(d.Headers(), name) }); len(unused) > 0 {
		t.Notes = append(t.Notes, diag.Notef(diag.LeftOut, "`%s` is shown, and does not include %.200s", t.Name, strings.Join(unused, ", ")))
	}
	err = t.choose(d, wanted)
	return t, err
}

// choose takes the entry of that name, or else the first that can be laid out.
func (t *Together) choose(d *Document, name string) error {
	t.Chosen = slices.IndexFunc(d.Entries, func(e Entry) bool { return e.Name == name })
	for i := 0; t.Chosen < 0 && i < len(d.Entries); i++ {
		if _, err := d.Layout(i); err == nil {
			t.Chosen = i
		}
	}
	t.Chosen = max(t.Chosen, 0)
	if _, err := d.Layout(t.Chosen); err != nil {
		return err
	}
	text, options, err := d.Shareable(t.Chosen)
	if err != nil {
		return err
	}
	if text != d.Text {
		// The user's macros stay in their field, although they have done their work.
		for _, flag := range preprocess.Flags(d.Options.Define) {
			macro, _, _ := strings.Cut(flag[len("-D"):], "=")
			text = "#undef " + macro + "\n" + text
		}
	}
	options.Define, options.Template, options.Kernel = d.Options.Define, d.Options.Template, d.Entries[t.Chosen].Name
	t.Variant = Variant{text, options}
	return nil
}

// notIncluded lists the files that no #include names, the likeliest source first. Where they all include each other, it lists them all.
func notIncluded(disk fstest.MapFS) []string {
	included, rank := map[string]bool{}, map[string]int{}
	var all []string
	for name, file := range disk {
		text := string(file.Data)
		for line := range strings.Lines(text) {
			if _, operand, includes := strings.Cut(line, "include"); includes && strings.HasPrefix(strings.TrimSpace(line), "#") {
				header, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimLeft(operand, " \t\"<"), ">", `"`), `"`)
				included[path.Base(header)] = true
			}
		}
		if strings.Contains(text, "__global__") || strings.Contains(text, "__kernel") {
			rank[name] -= 2
		}
		if (&home{name: name}).isDeviceFile() {
			rank[name]--
		}
		all = append(all, name)
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(a, b)) })
	if roots := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return included[name] }); len(roots) > 0 {
		return roots
	}
	return all
}
