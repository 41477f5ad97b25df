package course

import "kernmap/engine/layout"

const fillAndLaunch = `__global__ void fill(int n, short *out, short value) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = value;
}

void run(short *out) {
  fill<<<3, 4>>>(10, out, 7);
}`

func kernelLesson() *Lesson {
	at := func(spot Spot) Scene { return Scene{Text: fillAndLaunch, Spot: spot} }
	return &Lesson{
		Name: "kernel", Title: "A kernel and its launch", Summary: "One function that runs many times at once, and how each run finds its share of the work.", Bench: GridBench,
		Parts: []Part{{
			Heading: "A function that runs many times",
			Text: "A CPU fills an array with a loop. A GPU has thousands of small processors, so you write only the body of the loop, and it runs many copies at once. " +
				"Such a function is called a [kernel](kernel). The editor holds one in [HIP](hip), which is C++ with a few additions for AMD’s GPUs. The word `__global__` makes `fill` a kernel.",
			Button: "Show the kernel", Scene: at(""),
		}, {
			Heading: "The launch says how many",
			Text: "`run` is ordinary code for the CPU, which GPU programmers call the [host](host). Its call of `fill` is a [launch](launch), and the numbers between `<<<` and `>>>` say how many copies to run: " +
				"${grid groups} groups of ${grid group-size}. Each copy is a [work-item](work-item), so the picture has ${grid items} of them.",
			Button: "Show all the work-items", Scene: at(EveryItem),
		}, {
			Heading: "Workgroups make up the grid",
			Text: "Each group is a [workgroup](workgroup), and together they are the [grid](grid). HIP has words of its own: it calls a workgroup a block, and a work-item a thread. " +
				"So `blockIdx.x` is the number of the workgroup, `blockDim.x` is its size, and `threadIdx.x` is the number of the work-item within it. The numbering starts at zero.",
			Button: "Show one workgroup", Scene: at(OneGroup),
		}, {
			Heading: "Each work-item finds its element",
			Text: "From those three, each work-item works out an `i` of its own. Work-item ${grid example-item} of workgroup ${grid example-group} gets " +
				"${grid example-group} × ${grid group-size} + ${grid example-item} = ${grid example-index}, and writes only `out[${grid example-index}]`.",
			Button: "Show that work-item", Scene: at(OneItem),
		}, {
			Heading: "They all get the same arguments",
			Text: "`n`, `out` and `value` are the same for every work-item. Here `n` is ${grid n}, so the last ${grid past-n} work-items fail the `if` and do nothing. " +
				"Change the launch’s numbers in the editor, and the picture follows. The rest of this course is about how those arguments get from the host to the GPU.",
			Button: "Show the idle work-items", Scene: at(PastN),
		}},
		Question: Question{
			Change: Change{Rewrite: Rewrite{
				Find: launchPattern, With: "<<<5, 8>>>", Needs: "a launch with two plain numbers",
				Words: "Suppose the launch is `<<<5, 8>>>`. ",
			}},
			Ask: "Which `i` does the very last work-item get?", Form: "Give a number.",
			Fact: "grid last-index", Topic: layout.TopicArguments, Spot: LastItem,
			Hint: "The first number counts the workgroups, and the second is `blockDim.x`. Both `blockIdx.x` and `threadIdx.x` start at zero.",
			Why: "The last workgroup is number ${grid last-group}, and its last work-item is number ${grid last-item}. " +
				"So `i` is ${grid last-group} × ${grid group-size} + ${grid last-item} = ${grid last-index}.",
		},
	}
}
