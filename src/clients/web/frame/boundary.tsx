import { Button } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Empty } from '../parts/states.tsx';

/** Keeps the frame up when a view throws, as it does when an upgrade has replaced the file with its code. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={CircleAlert} color="red" title="This view could not be shown" hint={this.state.error.message}>
        <Button variant="default" size="xs" onClick={() => location.reload()}>
          Reload
        </Button>
      </Empty>
    );
  }
}
