package cli

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/cli/browser"
	"github.com/google/shlex"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates/terminal"
	"kernmap/web"
)

func openCommand() command {
	return command{
		name: "open", operands: "FILE|LINK",
		summary: "show a kernel, a unified diff or a link in the browser, on a server of your own",
		details: "It uses a kernmap server that you run on this machine. If there is none, it starts one on loopback, and serves until Ctrl-C. " +
			"A link is decoded here, and its host is never visited. BROWSER names another browser than the system's.",
		examples: []string{
			"kernmap open kernel.ll",
			"kernmap open --cpu gfx90a --kernel 'gemm*' library.so",
			"git diff -U9999 kernel.ll | kernmap open -",
		},
		setup: setupOpen,
	}
}

func setupOpen(c *call) action {
	port := c.flags.Uint16("port", 0, "start a server on this `PORT`, as for an SSH tunnel, and not on a free one")
	chosen := c.optionFlags("")
	return func(operands []string) error {
		state, err := c.stateToOpen(operands[0], chosen)
		if err != nil {
			return err
		}
		path, config := state.Path(), web.Config{Addr: loopbackAt(int(*port)), Version: releaseName()}
		if len(path) > permalink.MaxLength {
			id := strings.ToLower(rand.Text())
			config.Held, path = map[string]string{id: path}, permalink.ShortPath+id
		} else if running := runningServer(); running != "" && *port == 0 {
			c.show(c.ctx, "http://"+running+path)()
			return nil
		}
		return c.serve(config, func(ctx context.Context, addr *net.TCPAddr) {
			c.warn(diag.Notef(diag.Waiting, "serving on http://%s until Ctrl-C", addr))
			go c.show(ctx, "http://"+addr.String()+path)()
		})
	}
}

func loopbackAt(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// stateToOpen keeps only a link's state, so nothing of its address reaches the browser.
func (c *call) stateToOpen(operand string, chosen choices) (permalink.State, error) {
	isPath := strings.Contains("/"+operand, permalink.KernelPath+"1") || strings.Contains("/"+operand, permalink.ComparePath+"1")
	if _, err := os.Stat(operand); permalink.IsLink(operand) || isPath && err != nil {
		state, err := permalink.Parse("/" + operand)
		if err != nil {
			return state, err
		}
		return withChoices(state, chosen)
	}
	content, err := c.content(operand)
	if err != nil {
		return permalink.State{}, err
	}
	text, _ := engine.ReadText(content) // what is no text is no diff
	if state, holdsBoth, _ := permalink.Pair(text); holdsBoth {
		return withChoices(state, chosen)
	}
	options, err := overlay(engine.Options{}, []choices{chosen})
	if err != nil {
		return permalink.State{}, err
	}
	in, err := c.openWithHeaders(operand, content, options)
	if err != nil {
		return permalink.State{}, err
	}
	state, err := stateOf(in, false)
	if err != nil {
		return state, in.fault(err)
	}
	if all, _ := in.Select(); len(all) > 1 && state.Sides[0].Text != in.Text {
		c.warn(diag.Warnf(diag.OneOfSeveral, "the page holds only the first of %d kernels", len(all)).
			Try("Choose another with --kernel, or see them all with kernmap serve %s.", operand))
	}
	return state, nil
}

func withChoices(state permalink.State, chosen choices) (_ permalink.State, err error) {
	for side := range state.Sides {
		state.Sides[side].Options, err = overlay(state.Sides[side].Options, []choices{chosen})
		if err != nil {
			break
		}
	}
	return state, err
}

// show prints an address, and gives the function that starts the browser there. Some browsers return only once they close.
func (c *call) show(ctx context.Context, address string) (browse func()) {
	c.out.Line(terminal.Plain.Of(address))
	_ = c.stdout.Flush() // a failure stays in the buffer, and Run reports it
	return func() {
		if err := startBrowser(ctx, address); err != nil && ctx.Err() == nil {
			c.tell(diag.Warnf(diag.NoBrowser, "the browser did not start: %v", err).Try("Open the address above yourself, or set BROWSER."))
		}
	}
}

func startBrowser(ctx context.Context, address string) error {
	words := []string{os.Getenv("BROWSER")}
	if words[0] == "" {
		return browser.OpenURL(address)
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		words, err = shlex.Split(words[0])
		if err != nil || len(words) == 0 {
			return diag.Errorf(usageCode, "BROWSER is no command")
		}
	}
	// The browser may have other tabs, so it outlives the server.
	return exec.CommandContext(context.WithoutCancel(ctx), words[0], append(words[1:], address)...).Run()
}
