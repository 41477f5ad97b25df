// Package codeobject reads compiled kernels from binaries: code objects v3 to v6,
// offload bundles, and the host programs and static libraries that hold those. It reads in place, and
// keeps only names and offsets until a kernel is asked for.
package codeobject

import (
	"bytes"
	"debug/elf"
	"io"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/read/stated"
)

const maxKernels = 1 << 20

func tooManyKernels() *diag.Diagnostic {
	return diag.Errorf(diag.TooLarge, "the file has more than the limit of %d kernels", maxKernels)
}

// Entry names a kernel and the GPU that it was built for.
type Entry struct {
	Name, TargetID string
	// object indexes File.objects, and kernel that object's kernels.
	object, kernel int32
}

// File is an opened binary. It is not safe for concurrent use.
type File struct {
	Entries []Entry
	// Skipped has one message for each kind of part that cannot be read, where others can.
	Skipped []*diag.Diagnostic

	objects []region
	// Kernels are mostly asked for in order, so the object of the last one is kept.
	loaded      *object
	loadedIndex int32
	inflater    inflater
	// metadataLeft bounds the work that a small compressed file can ask for.
	metadataLeft uint64
}

// Open lists the kernels of a binary, which must stay readable while the File is used.
func Open(data io.ReaderAt, size int64) (*File, error) {
	f := &File{inflater: newInflater(uint64(size)), metadataLeft: 2<<20 + 200*uint64(size)}
	if err := f.scan(region{data: data, size: uint64(size)}); err != nil {
		return nil, err
	}
	if len(f.Entries) > 0 {
		return f, nil
	}
	if len(f.Skipped) > 0 {
		return nil, f.Skipped[0]
	}
	return nil, diag.Errorf(diag.NoKernel, "the file holds no kernel").
		Try("Its GPU code has only functions or data. Give the object that defines the kernel.")
}

// Kernel reads the facts of Entries[i].
func (f *File) Kernel(i int) (*stated.Kernel, error) {
	entry := f.Entries[i]
	if f.loaded == nil || f.loadedIndex != entry.object {
		o, err := f.load(f.objects[entry.object])
		if err != nil {
			return nil, err
		}
		f.loaded, f.loadedIndex = o, entry.object
	}
	if int(entry.kernel) >= len(f.loaded.kernels) {
		return nil, f.loaded.damaged(0, "the file has changed since it was opened")
	}
	if err := f.inflater.verify(f.loaded.packed); err != nil {
		return nil, err
	}
	return f.loaded.kernel(int(entry.kernel))
}

func (f *File) load(r region) (*object, error) {
	if r.packed != nil {
		whole, err := f.inflater.inflate(r.packed)
		if err != nil {
			return nil, err
		}
		r.data = whole.data
	}
	file, err := openELF(r)
	if err != nil {
		return nil, err
	}
	return indexObject(file)
}

// scan reads the outermost layer: a static library, a host program, a run of bundles, or one image.
func (f *File) scan(r region) error {
	head, err := r.head(headSize)
	if err != nil {
		return err
	}
	if formatOf(head) == archive {
		return f.scanArchive(r)
	}
	return f.scanBinary(r, formatOf(head))
}

func (f *File) scanBinary(r region, format format) error {
	switch format {
	case plainBundle, packedBundle, offloadBinary:
		return f.scanContainers(r)
	case elfFormat:
		file, err := openELF(r)
		if err != nil {
			return err
		}
		if elf.Machine(file.header.Machine) != elf.EM_AMDGPU {
			return f.scanHost(file)
		}
		return f.addObject(file)
	default:
		return r.place(0, format.refusal())
	}
}

func (f *File) scanHost(host *elfFile) error {
	names, err := host.sectionNames()
	if err != nil {
		return err
	}
	var total uint64
	for i, section := range host.sections {
		scan := f.scanContainers
		if bytes.HasPrefix(names[i], []byte(bundleMagic)) && !bytes.Contains(names[i], []byte("host-")) {
			scan = f.scanImage // an object built with -fgpu-rdc has a section for each GPU
		} else if name := string(names[i]); name != ".hip_fatbin" && name != ".llvm.offloading" {
			continue
		}
		if elf.SectionType(section.Type) == elf.SHT_NOBITS {
			return host.place(0, diag.Errorf(diag.NoGPUCode, "the section %s is empty: the GPU code was moved to another file", text(names[i])).
				Try("Give the file that holds it."))
		}
		contents, err := host.part(section.Off, section.Size, "the section "+text(names[i]))
		if err != nil {
			return err
		}
		total += section.Size
		if total > host.size {
			return host.damaged(section.Off, "the sections with GPU code overlap")
		}
		if err := scan(contents); err != nil {
			return err
		}
	}
	if total == 0 {
		return diag.Errorf(diag.NotAMDGPU, "this ELF file is for %s and has no `.hip_fatbin` section, so it holds no AMD GPU code",
			elf.Machine(host.header.Machine)).Try("Give the library or code object that has the kernels.")
	}
	return nil
}

// scanImage reads what a container holds for one target.
func (f *File) scanImage(r region) error {
	head, err := r.head(headSize)
	if err != nil || len(head) == 0 {
		return err
	}
	if format := formatOf(head); format != elfFormat {
		f.skip(r.place(0, format.refusal()))
		return nil
	}
	file, err := openELF(r)
	if err != nil {
		return err
	}
	if machine := elf.Machine(file.header.Machine); machine != elf.EM_AMDGPU {
		f.skip(r.place(0, diag.Errorf(diag.NotAMDGPU, "this code is for %s, not for an AMD GPU", machine)))
		return nil
	}
	return f.addObject(file)
}

func (f *File) skip(cause *diag.Diagnostic) {
	if !slices.ContainsFunc(f.Skipped, func(d *diag.Diagnostic) bool { return d.Code == cause.Code }) {
		f.Skipped = append(f.Skipped, cause)
	}
}

func (f *File) addObject(file *elfFile) error {
	if refusal := file.refusal(); refusal != nil {
		f.skip(file.place(elf.EI_OSABI, refusal))
		return nil
	}
	if err := f.admit(file); err != nil {
		return err
	}
	o, err := indexObject(file)
	if err != nil {
		return err
	}
	if len(f.Entries)+len(o.kernels) > maxKernels {
		return file.place(0, tooManyKernels())
	}
	index := int32(len(f.objects))
	for i := range o.kernels {
		f.Entries = append(f.Entries, Entry{o.kernels[i].name, o.targetOf(&o.kernels[i]), index, int32(i)})
	}
	place := file.region
	if place.packed != nil {
		place.data = nil
	}
	f.objects, f.loaded, f.loadedIndex = append(f.objects, place), o, index
	return nil
}

// admit charges an object's notes and symbols, which take more memory indexed than they do in the file.
func (f *File) admit(file *elfFile) error {
	for _, section := range file.sections {
		if kind := elf.SectionType(section.Type); kind != elf.SHT_NOTE && kind != elf.SHT_SYMTAB && kind != elf.SHT_DYNSYM {
			continue
		}
		size := min(section.Size, file.size)
		if size > f.metadataLeft {
			return file.place(0, diag.Errorf(diag.TooLarge, "the metadata is past the limit of 200 times the file's size").Try(unbundleHint))
		}
		f.metadataLeft -= size
	}
	return nil
}
