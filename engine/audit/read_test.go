package audit

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"kernmap/engine"
)

var measured = flag.String("audit", "../read/codeobject/testdata", "the file or folder that BenchmarkRead reads")

func BenchmarkRead(b *testing.B) {
	paths := []Path{{&engine.Project{Files: os.DirFS(filepath.Dir(*measured))}, filepath.Base(*measured), *measured}}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Read(b.Context(), Request{Paths: paths}); err != nil {
			b.Fatal(err)
		}
	}
}

// An audit skips work, and shares it out among goroutines. Neither may change a figure.
func TestProfilesAgreeWithWholeLayouts(t *testing.T) {
	library, err := Read(t.Context(), Request{Paths: []Path{{&engine.Project{Files: os.DirFS("../read/codeobject")}, "testdata", "testdata"}}})
	if err != nil || len(library.Kernels) < 10 {
		t.Fatal(library, err)
	}
	for i := range library.Kernels {
		k := &library.Kernels[i]
		err := library.Open(k, func(d *engine.Document, entry int) error {
			whole, err := d.Kernel(entry)
			if err != nil {
				return err
			}
			if want := newProfile(whole.Layout, k.Warnings, k.shape); !reflect.DeepEqual(k.Profile, want) {
				t.Errorf("%s in %s:\n got %+v\nwant %+v", k.Symbol, k.File, k.Profile, want)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
}
