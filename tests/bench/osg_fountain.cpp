// The fountain in osgParticle, with no scene graph and no OpenGL. Where osgParticle cannot do the
// same work it does less: its size and colour have two keys, not four, and it does not interpolate.

#include <cmath>
#include <osg/NodeVisitor>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/ModularEmitter>
#include <osgParticle/ModularProgram>
#include <osgParticle/Operator>
#include <osgParticle/ParticleSystem>
#include <random>
#include <vector>

#include "contender.h"
#include "emberbox/particle_draw.h"

namespace emberbox::bench {
namespace {

/// Gives each newborn the fountain's place, velocity, life, size and spin.
class Launcher final : public osgParticle::Shooter {
 public:
  explicit Launcher(int index = 0)
      : origin_(3.0F * static_cast<float>(index), 0, 0), random_(index + 1) {}
  Launcher(const Launcher& other, const osg::CopyOp& copy) : Shooter(other, copy) {}
  META_Object(bench, Launcher)

      void shoot(osgParticle::Particle* particle) const override {
    const float height = Draw(-1, 1);
    const float turn = Draw(0, 2 * osg::PIf);
    const float width = std::sqrt(1 - height * height);
    const osg::Vec3 outward(width * std::cos(turn), height, width * std::sin(turn));
    particle->setPosition(origin_ + outward * 0.5F);
    particle->setVelocity(outward * Draw(2, 5));
    particle->setLifeTime(Draw(1, 2));
    particle->setSizeRange({Draw(0.1F, 0.3F), 0});
    particle->setAngle({0, 0, Draw(0, 360)});
    particle->setAngularVelocity({0, 0, Draw(-170, 170)});
  }

 private:
  float Draw(float low, float high) const {
    return std::uniform_real_distribution(low, high)(random_);
  }

  osg::Vec3 origin_;
  mutable std::minstd_rand random_;
};

/// Gravity and drag in one pass, which is quicker than the two stock operators.
class Forces final : public osgParticle::Operator {
 public:
  Forces() = default;
  Forces(const Forces& other, const osg::CopyOp& copy) : Operator(other, copy) {}
  META_Object(bench, Forces)

      void operate(osgParticle::Particle* particle, double dt) override {
    const auto step = static_cast<float>(dt);
    particle->setVelocity(particle->getVelocity() * (1 - 0.3F * step) +
                          osg::Vec3(0, -9.8F * step, 0));
  }
};

struct Emitter final : osgParticle::ModularEmitter {
  using ModularEmitter::emitParticles;
};

struct Program final : osgParticle::ModularProgram {
  using ModularProgram::execute;
};

struct Fountain {
  Fountain(int index, int particles) {
    osgParticle::Particle& first = system->getDefaultParticleTemplate();
    first.setColorRange({{1, 1, 0.8F, 1}, {0.2F, 0.2F, 0.2F, 1}});
    first.setAlphaRange({1, 0});
    const osg::ref_ptr counter = new osgParticle::ConstantRateCounter;
    counter->setNumberOfParticlesPerSecondToCreate(particles / 1.5);
    emitter->setCounter(counter);
    emitter->setShooter(new Launcher(index));
    program->addOperator(new Forces);
    for (osgParticle::ParticleProcessor* processor :
         std::array<osgParticle::ParticleProcessor*, 2>{emitter, program}) {
      processor->setReferenceFrame(osgParticle::ParticleProcessor::ABSOLUTE_RF);
      processor->setParticleSystem(system);
    }
  }

  osg::ref_ptr<osgParticle::ParticleSystem> system = new osgParticle::ParticleSystem;
  osg::ref_ptr<Emitter> emitter = new Emitter;
  osg::ref_ptr<Program> program = new Program;
};

class OsgFountain final : public Contender {
 public:
  explicit OsgFountain(const Workload& workload)
      : instances_(std::size_t{2} * workload.emitters * workload.particles + 1000) {
    for (int i = 0; i < workload.emitters; ++i) fountains_.emplace_back(i, workload.particles);
  }

  void Step() override {
    for (const Fountain& fountain : fountains_) {
      fountain.emitter->emitParticles(kStep);
      fountain.program->execute(kStep);
      fountain.system->update(kStep, visitor_);
    }
  }

  std::size_t Draw() override {
    std::size_t count = 0;
    const auto byte = [](float channel) { return static_cast<std::uint8_t>(channel * 255); };
    for (const Fountain& fountain : fountains_) {
      const int slots = fountain.system->numParticles();
      for (int i = 0; i < slots; ++i) {
        const osgParticle::Particle& particle = *fountain.system->getParticle(i);
        if (!particle.isAlive()) continue;
        const osg::Vec3& at = particle.getPosition();
        const osg::Vec4& color = particle.getCurrentColor();
        instances_[count++] = {
            {at.x(), at.y() - 2, at.z() - 10},
            particle.getAngle().z(),
            {particle.getCurrentSize(), particle.getCurrentSize()},
            {byte(color.r()), byte(color.g()), byte(color.b()), byte(particle.getCurrentAlpha())}};
      }
    }
    return count;
  }

 private:
  std::vector<Fountain> fountains_;
  std::vector<ParticleInstance> instances_;
  osg::NodeVisitor visitor_;
};

}  // namespace

std::unique_ptr<Contender> MakeOsgFountain(const Workload& workload) {
  return std::make_unique<OsgFountain>(workload);
}

}  // namespace emberbox::bench
