package triton

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// Folder is the files beside one that holds a kernel's code.
type Folder struct {
	files fs.FS
	code  string
	// metadata and function are nil where there is no such file. functionFile is the one that function is from.
	metadata     *metadata
	function     *function
	functionFile string
	// Notes say which files are not used, and why.
	Notes []*diag.Diagnostic
}

// metadata is the part of a kernel's JSON that matters here.
type metadata struct {
	Name   string `json:"name"`
	Target struct {
		Backend string `json:"backend"`
		Arch    string `json:"arch"`
	} `json:"target"`
	// ProfileScratch came with the second scratch pointer.
	ProfileScratch *int `json:"profile_scratch_size"`
}

// Beside reads the files that have the stem of a code file. It gives nil if none of them is Triton's.
func Beside(files fs.FS, code string) *Folder {
	f := &Folder{files: files, code: code}
	var m metadata
	if json.Unmarshal([]byte(readFile(files, Stem(code)+".json")), &m) == nil && m.Target.Backend != "" {
		f.metadata = &m
	}
	for _, extension := range mlirExtensions {
		if f.function == nil {
			f.function, f.functionFile = readFunction(readFile(files, Stem(code)+extension)), Stem(code)+extension
		}
	}
	if f.metadata == nil && f.function == nil {
		return nil
	}
	return f
}

// GPU gives the one that the JSON names, if the JSON is the kernel's. stated is the kernel's own GPU, or "".
// Call it before Signature.
func (f *Folder) GPU(kernel, stated string) string {
	if f.metadata == nil {
		return ""
	}
	gpu, _, _ := strings.Cut(f.metadata.Target.Arch, ":")
	switch name := Stem(f.code) + ".json"; {
	case f.metadata.Name != kernel:
		f.refuse(name, fmt.Errorf("it is for the kernel %.80s", f.metadata.Name))
	case f.metadata.Target.Backend != "hip" || stated != "" && stated != gpu:
		f.refuse(name, fmt.Errorf("it is for %.20s on %.20s", f.metadata.Target.Backend, gpu))
	default:
		return asName(gpu)
	}
	f.metadata = nil
	return ""
}

// Signature gives what the files say of a kernel with these explicit fields, or nil where that is nothing.
func (f *Folder) Signature(kernel string, fields []*layout.Field) *Signature {
	if f.function != nil {
		s := &Signature{Kernel: kernel, Arguments: f.function.arguments, Scratch: f.scratch(len(fields))}
		err := f.check(s, fields)
		if err == nil {
			f.addDropped(s)
			return s
		}
		f.refuse(f.functionFile, err)
	}
	if f.metadata == nil {
		return nil
	}
	// The JSON alone tells of the scratch pointers only where it has the second.
	s := &Signature{Kernel: kernel}
	if f.metadata.ProfileScratch != nil {
		s.Scratch = min(len(ScratchNames), len(fields))
	}
	s.Arguments = make([]Argument, len(fields)-s.Scratch)
	if err := s.Check(fields); err != nil {
		f.refuse(Stem(f.code)+".json", err)
		return nil
	}
	return s
}

// scratch gives the number of scratch pointers. It goes by the release where the files tell it, so that the count is a check too.
func (f *Folder) scratch(fields int) int {
	surplus := max(0, fields-len(f.function.arguments))
	switch {
	case f.metadata != nil && f.metadata.ProfileScratch == nil:
		return min(surplus, 1)
	case f.metadata != nil || f.function.hasNames():
		return len(ScratchNames)
	}
	return min(surplus, len(ScratchNames))
}

func (f *function) hasNames() bool {
	return slices.ContainsFunc(f.arguments, func(a Argument) bool { return a.Name != "" })
}

// check looks for any sign that the names are those of another kernel, or of another variant of this one.
func (f *Folder) check(s *Signature, fields []*layout.Field) error {
	if f.function.name != s.Kernel {
		return fmt.Errorf("it is for the kernel %.80s", f.function.name)
	}
	if err := s.Check(fields); err != nil {
		return err
	}
	if code := readFile(f.files, f.code); strings.Contains(code, ".py\"") || strings.Contains(code, ".py\x00") {
		if source := path.Base(f.function.file); isPlainPython(source) && !strings.Contains(code, source) {
			return fmt.Errorf("it is from %s, and the kernel is not", source)
		}
	}
	later := readFunction(readFile(f.files, Stem(f.code)+".ttgir"))
	if later != nil && !slices.EqualFunc(later.arguments, s.Arguments, mayBeSame) {
		return errors.New("the .ttgir beside it has other arguments")
	}
	return nil
}

// isPlainPython reports whether a name is that of a Python file, and is spelled alike in MLIR, IR and assembly.
func isPlainPython(name string) bool {
	return path.Ext(name) == ".py" && madeOf(name, "_.-") != ""
}

func mayBeSame(a, b Argument) bool {
	return a.Name == b.Name || a.Name == "" || b.Name == ""
}

func (f *Folder) refuse(name string, why error) {
	f.Notes = append(f.Notes, diag.Warnf(diag.TritonMismatch, "`%s` does not agree with the kernel, and is not used: %v", path.Base(name), why).
		Try("Keep the files of one folder of Triton's cache together."))
}

// addDropped looks for the Python file where Triton found it, and then beside the kernel.
func (f *Folder) addDropped(s *Signature) {
	if !f.function.hasNames() {
		if len(s.Arguments) > 0 {
			f.Notes = append(f.Notes, diag.Notef(diag.TritonNames, "`%s` has types but no names, which Triton records since 3.5", path.Base(f.functionFile)))
		}
		return
	}
	s.Specialised = f.function.skippedElements()
	source := f.function.file
	if path.Ext(source) != ".py" {
		return
	}
	for _, name := range []string{strings.TrimPrefix(path.Clean(source), "/"), path.Join(path.Dir(f.code), path.Base(source))} {
		if constexpr, specialised, ok := f.function.dropped(readFile(f.files, name)); ok {
			s.Constexpr, s.Specialised = constexpr, append(specialised, s.Specialised...)
			return
		}
	}
	f.Notes = append(f.Notes, diag.Notef(diag.TritonNames, "only `%.80s` names the parameters that were specialised away, and it is missing or has changed", path.Base(source)).
		Try("Put it beside the kernel's files.").TryOnPage("Drop it together with the kernel's files."))
}
