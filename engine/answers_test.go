package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"kernmap/engine"
	"kernmap/engine/answer/decode"
	"kernmap/engine/answer/launch"
	"kernmap/engine/answer/lookup"
	"kernmap/engine/answer/reorder"
)

func BenchmarkAnswers(b *testing.B) {
	for _, n := range []int{10, 100, 1000} {
		params, values := make([]string, n), make([]string, n)
		for i := range params {
			params[i] = fmt.Sprintf("%s inreg %%a%d", []string{"i8", "ptr", "i32", "float", "i16", "i64", "ptr"}[i*i%11%7], i)
			values[i] = fmt.Sprintf("a%d=%d", i, i%100)
		}
		text := "define amdgpu_kernel void @k(" + strings.Join(params, ", ") + ") {\n  ret void\n}\n"
		d, err := engine.Open([]byte(text), engine.Options{Grid: "1000,6", Group: "256,2", Values: strings.Join(values, " ")})
		if err != nil {
			b.Fatal(err)
		}
		k, err := d.Kernel(0)
		if err != nil || k.LaunchError != nil {
			b.Fatal(err, k.LaunchError)
		}
		dump := strings.Repeat("e8 03 00 00\n", k.Segment.Size/4)
		for _, answer := range []struct {
			name string
			run  func() (any, error)
		}{
			{"hint", func() (any, error) { return d.ReorderHint(k), nil }},
			{"reorder", func() (any, error) { return d.Reorder(0, k, reorder.Constraints{}) }},
			{"host", func() (any, error) { return k.Host("c", true) }},
			{"launch", func() (any, error) {
				return launch.Fill(k.Layout, launch.Request{Grid: d.Options.Grid, Group: d.Options.Group, Values: d.Options.Values}, k.Limits)
			}},
			{"lookup", func() (any, error) { return lookup.Find(k.Layout, "grid") }},
			{"decode", func() (any, error) {
				parsed, err := decode.Parse(dump)
				if err != nil {
					return nil, err
				}
				return parsed.Against(k.Layout), nil
			}},
		} {
			b.Run(fmt.Sprintf("%s/args=%d", answer.name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := answer.run(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
