// Two threads that each wait for the other's lock. Prints a line once both do.
import java.lang.management.ManagementFactory;
import java.util.concurrent.Phaser;

public class Deadlock extends Thread {
	static final Phaser bothHold = new Phaser(2);
	final Object held, wanted;

	Deadlock(String name, Object held, Object wanted) {
		super(name);
		this.held = held;
		this.wanted = wanted;
	}

	public void run() {
		cross();
	}

	// A JVM gives a blocked thread the line of its "synchronized" or the next: keep them one.
	void cross() {
		synchronized (held) {
			bothHold.arriveAndAwaitAdvance();

			// Never entered.
			synchronized (wanted) { bothHold.arrive(); }
		}
	}

	public static void main(String[] args) throws InterruptedException {
		Object a = new Object(), b = new Object();
		new Deadlock("left", a, b).start();
		new Deadlock("right", b, a).start();
		while (ManagementFactory.getThreadMXBean().findDeadlockedThreads() == null)
			Thread.sleep(10);
		System.out.println("stuck");
	}
}
