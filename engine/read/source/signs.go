package source

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kernmap/engine/read/lex"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
)

// Signs tell which options could change a text's layouts, so that no other is tried.
type Signs struct {
	// ABI says that the other host might lay something out otherwise.
	ABI bool
	// ABITypes says that it might even if no macro of the host were tested.
	ABITypes bool
	// Standards has one version of C++ for each other way in which the text's tests of __cplusplus can go.
	Standards []string
}

// Signs looks for them at the first call.
func (r *Reading) Signs() Signs {
	if r.signs == nil {
		r.signs = new(findSigns(r.TargetLines(), r.file, r.Options))
	}
	return *r.signs
}

// TargetLines gives the lines of the text and its headers that may name a macro of the GPU, the host or the C++ version.
func (r *Reading) TargetLines() string {
	if r.targetLines == nil {
		lines := []string{targetLines(r.text)}
		for _, h := range r.file.Headers {
			lines = append(lines, h.Excerpt(targetLines))
		}
		r.targetLines = new(strings.Join(lines, ""))
	}
	return *r.targetLines
}

// targetMarks has the starts of those macros' names, by their third byte. The first is always an underscore.
var targetMarks = sync.OnceValue(func() *[256][]string {
	marks := new([256][]string)
	for _, definition := range slices.Concat(append(hostMacros[:], []string{"__cplusplus", "__gfx", "__GFX", "__AMDGCN_WAVEFRONT_SIZE"})...) {
		name := macroName(definition)
		marks[name[2]] = append(marks[name[2]], name)
	}
	return marks
})

func targetLines(text string) string {
	var out strings.Builder
	marks := targetMarks()
	for line := range strings.Lines(text) {
		for i := range len(line) - 2 {
			if line[i] == '_' && lex.StartsWithAny(line[i:], marks[line[i+2]]...) {
				out.WriteString(strings.TrimSuffix(line, "\n") + "\n")
				break
			}
		}
	}
	return out.String()
}

func findSigns(text string, file *parse.File, o Options) Signs {
	if o.Language == ctype.OpenCL {
		return Signs{}
	}
	signs := Signs{ABI: file.DependsOnABI, ABITypes: file.DependsOnABI}
	for _, definition := range slices.Concat(hostMacros[:]...) {
		signs.ABI = signs.ABI || strings.Contains(text, macroName(definition))
	}
	dates := comparedDates(text)
	side := func(s Standard) int {
		before, _ := slices.BinarySearch(dates, s.Date+1)
		return before
	}
	shown := side(o.Standard())
	seen := map[int]bool{shown: true}
	// Few build as C++11 now, so it is not worth another reading.
	for _, standard := range Standards[1:] {
		if !seen[side(standard)] {
			seen[side(standard)], signs.Standards = true, append(signs.Standards, standard.Name)
		}
	}
	signs.ABI = signs.ABI || side(Options{ABI: ctype.Windows, Std: o.Std}.Standard()) != shown
	return signs
}

// comparedDates lists, in order, the values of __cplusplus from which on some test of it goes the other way.
func comparedDates(text string) (dates []int) {
	if !strings.Contains(text, "__cplusplus") && !strings.Contains(text, "_MSVC_LANG") {
		return nil
	}
	use := regexp.MustCompile(`(ifn?def\s+|defined\s*\(?\s*)?(?:__cplusplus|_MSVC_LANG)(?:\s*([<>]=?)\s*(\d{6}))?`)
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "__cplusplus") && !strings.Contains(line, "_MSVC_LANG") {
			continue
		}
		code, _, _ := strings.Cut(line, "//")
		if strings.HasPrefix(strings.TrimSpace(code), "#endif") {
			continue
		}
		for _, found := range use.FindAllStringSubmatch(code, -1) {
			date, _ := strconv.Atoi(found[3])
			switch cmp.Or(found[1], found[2]) {
			case ">=", "<":
				dates = append(dates, date)
			case ">", "<=":
				dates = append(dates, date+1)
			case "":
				return everyDate()
			}
		}
	}
	slices.Sort(dates)
	return dates
}

// everyDate stands for a use of __cplusplus that is no plain comparison.
func everyDate() (dates []int) {
	for _, standard := range Standards {
		dates = append(dates, standard.Date)
	}
	return dates
}
