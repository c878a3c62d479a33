package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"mergelog/cmd/mergelog/internal/output"
	"mergelog/model/repository"

	"github.com/spf13/cobra"
)

func (a *app) addSyncFlags(root *cobra.Command) {
	sync := root.Flags().Bool("sync", false, "read merged pull requests from the forge into the local store")
	root.Flags().BoolVar(&a.syncAll, "sync-all", false, "sync, and read every pull request again")
	forget := root.Flags().Bool("sync-forget", false, "remove this repository's store")
	otherwise := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		*sync = *sync || a.syncAll
		switch {
		case !*sync && !*forget:
			return otherwise(cmd, args)
		case *sync && *forget:
			return usageError{errors.New("give --sync-forget and --sync one after the other, not together")}
		case len(args) > 0 || cmd.Flags().Changed("blame"):
			return usageError{errors.New("a sync is of the whole repository, and takes no query or file; search once it is done")}
		case a.demo:
			return usageError{errors.New("the demo has no forge; run a sync in a checkout")}
		}
		set, err := a.open()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		return set.Each(ctx, func(_ string, repo repository.Repository) error {
			if *forget {
				return a.forget(repo)
			}
			return errors.Join(a.sync(ctx, repo), a.out.Flush())
		})
	}
}

func (a *app) sync(ctx context.Context, repo repository.Repository) error {
	show, erase := syncProgress()
	synced, err := repo.Sync(ctx, show)
	erase()
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted; what was read is kept, and --sync goes on from there")
	case err != nil:
		return err
	case a.out.JSON:
		return output.WriteJSON(a.out, synced)
	}
	return a.out.Printf("%s\n", synced)
}

func (a *app) forget(repo repository.Repository) error {
	forgotten, err := repo.Forget()
	for _, file := range forgotten.Kept {
		output.Warn("warning: " + file + " holds pull requests of this history under another name, and is kept; " +
			"if that is this repository's earlier name, run --sync and then --sync-forget, or remove the file")
	}
	switch {
	case err != nil:
		return err
	case a.out.JSON:
		return output.WriteJSON(a.out, forgotten)
	case forgotten.Bytes == 0 && len(forgotten.Kept) > 0:
		return a.out.Printf("Nothing was removed\n")
	case forgotten.Bytes == 0:
		return a.out.Printf("Nothing has been synced for this repository\n")
	}
	return a.out.Printf("Removed %s (%.1f MB)\n", forgotten.File, float64(forgotten.Bytes)/(1<<20))
}
