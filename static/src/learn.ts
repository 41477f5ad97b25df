export function startLearn(): void {}
