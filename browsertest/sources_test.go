package browsertest

import "testing"

func TestSourceIsDroppedWithItsHeaders(t *testing.T) {
	p := Open(t, "/")
	Eval[bool](p, `(data => {
		data.items.add(new File(["struct Other { int confidential; };\nstruct Shape { index_t rows, cols; };"], "shape.h"));
		data.items.add(new File(['#include "lib/shape.h"\n__global__ void fill(Shape shape) {}\n__global__ void copy(Shape from, char last) {}'], "k.hip"));
		return document.querySelector(".editor").dispatchEvent(new DragEvent("drop", {dataTransfer: data, bubbles: true}));
	})(new DataTransfer())`)
	p.Settle()
	p.Expect(".picker-file", "k.hip and 1 more file")
	p.Expect("body", "shape.h, line 2")
	p.Fill("input[name=define]", "index_t=long")
	p.Expect(".map", "rows")
	p.Click(".picker summary")
	p.Click(".picker li:last-child button")
	p.Expect(".map", "last")
	if Eval[bool](p, `document.querySelector("[name=source]").value.includes("confidential")`) {
		t.Error("the text holds more of the header than the kernel needs")
	}
}
