package audit

import (
	"flag"
	"os"
	"path/filepath"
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
