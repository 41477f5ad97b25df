package cli

import (
	"context"
	"net"
	"os"
	"os/signal"
	"syscall"

	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/permalink/store"
	"kernmap/web"
)

const mebibyte = 1 << 20

func serveCommand() command {
	return command{
		name: "serve", operands: "[PATH...]",
		summary: "serve the web page and the JSON API; also what kernmap does with no command",
		details: "With files or folders, the Library page opens on their kernels. Nothing else is read, and the server answers only on loopback.",
		examples: []string{
			"kernmap serve",
			"kernmap serve build/ librocsparse.so",
			"kernmap serve --addr 127.0.0.1:9000",
			"kernmap serve --data /var/lib/kernmap --base-url https://example.org/kernmap --trusted-proxy 127.0.0.1",
		},
		setup: setupServe,
	}
}

func setupServe(c *call) action {
	config := web.Config{Version: releaseName(), Stdout: c.unbuffered, Log: c.stderr}
	c.flags.StringVar(&config.Addr, "addr", web.DefaultAddr, "listen on this `HOST:PORT`; port 0 takes a free one")
	c.flags.StringVar(&config.DataDir, "data", "", "keep short links in this `DIR` (default: kernmap in the user's data folder)")
	c.flags.StringVar(&config.BaseURL, "base-url", "", "the public `URL` behind a proxy, with its sub-path if it has one")
	c.flags.StringSliceVar(&config.TrustedProxies, "trusted-proxy", nil, "believe forwarded headers from this `CIDR`; may be repeated")
	storeCap := c.flags.Uint32("store-cap", store.DefaultCap/mebibyte, "the most that short links may take, in `MIB`; 0 stores none")
	chosen := c.auditOptionFlags()
	return func(operands []string) (err error) {
		if len(operands) > 0 {
			config.Library, err = c.servedLibrary(config, operands, chosen)
		} else if len(chosen) > 0 {
			err = diag.Errorf(usageCode, "the options of a layout apply only to a PATH").Try("Name the files, or choose the options in the page.")
		}
		if err != nil {
			return err
		}
		config.StoreCap = max(int64(*storeCap)*mebibyte, 1) // 0 would mean the default
		return c.serve(config, func(context.Context, *net.TCPAddr) {})
	}
}

// serve runs a server until it is told to stop.
func (c *call) serve(config web.Config, listening func(context.Context, *net.TCPAddr)) (err error) {
	ctx, stop := signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	if config.BaseURL == "" {
		config.LinkBase, err = configuredBase()
		if err != nil {
			return err
		}
	}
	// The port is given up only once open no longer leads there.
	serving, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	config.Listening = func(addr *net.TCPAddr) {
		withdraw := func() {}
		if config.BaseURL == "" {
			withdraw = announce(addr)
		}
		context.AfterFunc(ctx, func() {
			withdraw()
			release()
		})
		listening(ctx, addr)
	}
	return web.Serve(serving, config)
}

func (c *call) servedLibrary(config web.Config, operands []string, chosen choices) (*audit.Library, error) {
	if err := config.CheckLocal(); err != nil {
		return nil, err
	}
	paths, err := c.servedPaths(operands)
	if err != nil {
		return nil, err
	}
	return c.readLibrary(paths, chosen)
}
